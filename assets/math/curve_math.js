// explorer/core/curve/geometry.py again, so that a drag needs no server. A test keeps the two equal.

const MIN_EXPECTED = 5;
const SAMPLES = 90;

// erfc(√(χ²/2)): by its series near 0, and by its continued fraction in the tail.
export function pValue(chi2) {
  const x = Math.sqrt(chi2 / 2);
  const density = Math.exp(-x * x) / Math.sqrt(Math.PI);
  let sum = x;
  if (x < 2) {
    for (let i = 1, term = x; i < 50; i++) sum += term *= (2 * x * x) / (2 * i + 1);
    return 1 - 2 * density * sum;
  }
  for (let i = 120; i > 0; i--) sum = x + i / 2 / sum;
  return density / sum;
}

export function criticalValue(alpha) {
  let [low, high] = [1e-40, 2000];
  for (let i = 0; i < 60; i++) {
    const middle = Math.sqrt(low * high);
    if (pValue(middle) > alpha) low = middle;
    else high = middle;
  }
  return high;
}

export function whyNoCurve(n, chi2, lift) {
  const shown = (x) => +x.toPrecision(12);
  if (lift === 1) {
    return (
      "At lift 1, premise and conclusion are independent, so χ² can only be 0 and there is " +
      "no curve. Choose a lift above or below 1."
    );
  }
  if (lift === 0) {
    return (
      "At lift 0, premise and conclusion never occur together, so support and confidence " +
      "can only be 0 and there is no curve. Choose a lift above 0."
    );
  }
  if (chi2 === 0)
    return "χ² can be 0 only at lift 1, where there is no curve. Choose a χ² above 0.";
  const limit = lift < 1 ? n * (1 - lift) : n;
  if (chi2 <= limit * (1 + 1e-12)) return "";
  const bound = `${lift < 1 ? "n(1 − lift)" : "n"} = ${shown(limit)}`;
  return (
    `No table has χ² = ${shown(chi2)} here: at lift ${shown(lift)}, χ² can be at most ${bound}. ` +
    "Lower χ² or raise n."
  );
}

export class Curve {
  constructor(n, chi2, lift) {
    const phi2 = chi2 / n;
    const oddsAgainst = (n * (lift - 1) ** 2) / chi2;
    const confidence = lift / (1 + Math.sqrt(oddsAgainst));
    Object.assign(this, { n, chi2, lift, oddsAgainst });
    this.peak = { confidence, support: confidence ** 2 / lift };
    this.feasible = lift < 1 ? [0, lift] : [Math.min(1, (lift * phi2) / (lift - 1 + phi2)), 1];
    this.reliable = this.reliableRange();
  }

  support(confidence) {
    const rest = this.lift - confidence;
    return (confidence * rest) / (this.oddsAgainst * confidence + rest);
  }

  largestSupport(confidence) {
    const conclusion = confidence / this.lift;
    return this.lift > 1 ? conclusion : (confidence * (1 - conclusion)) / (1 - confidence);
  }

  margins(confidence) {
    const conclusion = confidence / this.lift;
    return [(1 - conclusion) / (this.oddsAgainst * conclusion + 1 - conclusion), conclusion];
  }

  cells(confidence) {
    const [premise, conclusion] = this.margins(confidence);
    const a = premise * confidence;
    const shares = [a, conclusion - a, premise - a, 1 - premise - conclusion + a];
    return shares.map((share) => (share < 1e-12 * a ? 0 : share * this.n));
  }

  smallestExpected(confidence) {
    const [premise, conclusion] = this.margins(confidence).map((p) => Math.min(p, 1 - p));
    return this.n * premise * conclusion;
  }

  reliableRange() {
    const isReliable = (confidence) => this.smallestExpected(confidence) > MIN_EXPECTED;
    if (!isReliable(this.peak.confidence)) return null;
    return this.feasible.map((outside) => {
      let inside = this.peak.confidence;
      for (let i = 0; i < 100; i++) {
        const middle = (inside + outside) / 2;
        if (isReliable(middle)) inside = middle;
        else outside = middle;
      }
      return inside;
    });
  }

  sampleConfidences() {
    const [low, high] = this.feasible;
    const points = [low, this.peak.confidence, ...(this.reliable ?? [])];
    for (let i = 0; i <= SAMPLES; i++) {
      const step = i / SAMPLES;
      const logOdds = -Math.log(this.oddsAgainst) / 2 + (2 * step - 1) * 9;
      points.push(step * high, this.lift / (1 + Math.exp(-logOdds)));
      if (i % 6 === 0) points.push(low * step);
    }
    return [...new Set(points)].filter((x) => x <= high).sort((x, y) => x - y);
  }
}
