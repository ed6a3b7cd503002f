// @ts-check
// Words placed beside the parts of the curve that they name, in place of a legend.

/** @typedef {{ range: number[], type: string }} Axis */
/** @typedef {{ left: number, right: number, bottom: number, top: number }} Box */
/** @typedef {{ support: (confidence: number) => number, feasible: number[] }} Curve */
/** A label stands beside the line `height`, or names the area between that and `ceiling`.
 * @typedef {{ text: string, color: string, between: number[], height: (confidence: number) => number, ceiling?: (confidence: number) => number }} Label */

const PLACES = [0.5, 0.7, 0.3, 0.85, 0.15]; // along a part, in the order in which they are tried
// Steps to the right and up from the line, likewise.
const BESIDE = [
  [0, -1],
  [1, -1],
  [1, 0],
  [-1, -1],
  [0, 1],
  [-1, 1],
  [0, -2],
  [0, -3],
];
const LETTER = 0.56; // its mean width, in font sizes
const GAP = 0.9; // between a line and its label, in font sizes

/** Between an axis's values and distances from its start. @type {(axis: Axis, length: number) => { at: (value: number) => number, value: (at: number) => number }} */
function scale({ range: [low, high], type }, length) {
  const isLog = type === "log";
  return {
    at: (value) => (((isLog ? Math.log10(value) : value) - low) / (high - low)) * length,
    value(at) {
      const value = low + ((high - low) * at) / length;
      return isLog ? 10 ** value : value;
    },
  };
}

/** The plot's area in font sizes, with the margins that plots.js gives it. */
function plotArea() {
  const canvas = document.getElementById("curve-plot")?.parentElement;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const font = (innerWidth < 600 ? 0.7 : 0.85) * rem;
  const width = (document.getElementById("plots")?.clientWidth ?? 0) / font - 6.8;
  const height = canvas ? Number.parseFloat(getComputedStyle(canvas).height) / font - 4.8 : 0;
  return { width, height };
}

/** @type {(x: number, y: number, width: number, height: number) => Box} */
const around = (x, y, width, height) => ({
  left: x - width / 2,
  right: x + width / 2,
  bottom: y - height / 2,
  top: y + height / 2,
});

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  one.left < other.right &&
  other.left < one.right &&
  one.bottom < other.top &&
  other.bottom < one.top;

/**
 * A text trace with each label at the first place where it covers no curve and no other text.
 * A label that fits nowhere is left out.
 * @param {Label[]} labels  the most important first
 * @param {Curve[]} curves
 * @param {{ x: number[], y: number[], text: string, textposition: string }[]} notes  text that is there already
 * @param {{ xaxis: Axis, yaxis: Axis }} axes
 */
export function labelTrace(labels, curves, notes, { xaxis, yaxis }) {
  const { width, height } = plotArea();
  const [across, up] = [scale(xaxis, width), scale(yaxis, height)];
  const taken = notes.map(({ x, y, text, textposition }) => {
    const lines = text.split("<br>");
    const wide = LETTER * Math.max(...lines.map((line) => line.length));
    const high = 1.3 * lines.length + GAP;
    const side = textposition.endsWith("right") ? 1 : textposition.endsWith("left") ? -1 : 0;
    const above = textposition.startsWith("top") ? 1 : -1;
    return around(
      across.at(x[0]) + (side * wide) / 2,
      up.at(y[0]) + (above * high) / 2,
      wide,
      high,
    );
  });

  /** @type {(box: Box) => (curve: Curve) => boolean} */
  const crosses = (box) => (curve) => {
    const heights = [0, 0.25, 0.5, 0.75, 1]
      .map((share) => across.value(box.left + share * (box.right - box.left)))
      .map((x) => up.at(curve.support(Math.min(x, curve.feasible[1]))));
    return Math.min(...heights) < box.top + 0.3 && Math.max(...heights) > box.bottom - 0.3;
  };
  /** @type {(box: Box) => boolean} */
  const isFree = (box) =>
    box.left >= 0 &&
    box.right <= width &&
    box.bottom >= 0 &&
    box.top <= height &&
    !taken.some((other) => overlap(box, other)) &&
    !curves.some(crosses(box));

  /** Where a label could stand, the best place first. @type {(label: Label) => Box[]} */
  function candidates({ text, between, height: line, ceiling }) {
    const wide = LETTER * text.length;
    const [start, end] = between.map((x) => Math.max(across.at(x), 0));
    if (end - start < 0.5) return []; // too short a part to see
    const places = PLACES.map((share) => start + share * (end - start));
    /** @type {(line: (confidence: number) => number, x: number) => number} */
    const heightOf = (line, x) => up.at(line(across.value(x)));
    if (ceiling) {
      return places.flatMap((x) => {
        const top = Math.min(height, heightOf(ceiling, x - wide / 2));
        const bottom = heightOf(line, x);
        const heights = [0.7, 0.88].map((share) => bottom + share * (top - bottom));
        return top - bottom > 1.5 ? heights.map((y) => around(x, y, wide, 1.2)) : [];
      });
    }
    return BESIDE.flatMap(([right, above]) =>
      places.map((x) =>
        around(x + right * (wide / 2 + GAP), heightOf(line, x) + above * (0.7 + GAP), wide, 1.2),
      ),
    );
  }

  /** @type {(Label & { x: number, y: number })[]} */
  const placed = [];
  for (const label of labels) {
    const box = candidates(label).find(isFree);
    if (!box || placed.some(({ text }) => text === label.text)) continue;
    taken.push(box);
    const [x, y] = [(box.left + box.right) / 2, (box.bottom + box.top) / 2];
    placed.push({ ...label, x: across.value(x), y: up.value(y) });
  }
  return {
    type: "scatter",
    mode: "text",
    hoverinfo: "skip",
    x: placed.map(({ x }) => x),
    y: placed.map(({ y }) => y),
    text: placed.map(({ text }) => text),
    textfont: { color: placed.map(({ color }) => `var(--${color})`) },
  };
}
