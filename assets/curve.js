// The curve tab: its sentence, pins and point follow the sliders without the server.
import { change, page } from "./address.js";
import { Curve, pValue, whyNoCurve } from "./curve_math.js";
import { plotCurve, resetAxis, setting } from "./curve_plot.js";
import { escapeHtml, morph } from "./markup.js";
import { cellsText, nearestWhole, number, pEquals, tableQuery } from "./numbers.js";
import { readers } from "./pointing.js";

function current() {
  const numbers = ["n", "chi2", "lift"].map((name) => +page.values.get(name));
  const problem = whyNoCurve(...numbers);
  const curve = problem ? null : new Curve(...numbers);
  const pinned = (page.values.get("pins") ?? "").split(",").filter(Boolean);
  const pins = pinned.map((pin) => new Curve(...pin.split("_").map(Number)));
  const asked = page.values.has("conf") ? +page.values.get("conf") : null;
  const point = curve && asked !== null && hasTable(curve, asked) ? asked : null;
  return { numbers, problem, curve, pinned, pins, asked, point };
}

function hasTable({ feasible: [low, high], lift }, confidence) {
  return lift < 1 ? low < confidence && confidence < high : confidence >= low * (1 - 1e-9);
}

function fill(name, html) {
  const slot = document.querySelector(`[data-slot="${name}"]`);
  if (slot) morph(slot, html);
}

function sentence(curve) {
  const { n, chi2, lift, peak, feasible, reliable } = curve;
  const between = ([low, high]) => `between ${number(low, 3)} and ${number(high, 3)}`;
  const trust = reliable
    ? `χ² can be trusted ${between(reliable)}.`
    : "All of them have an expected count of 5 or less, so check a rule with Fisher's test.";
  return `Among ${number(n)} cases, a rule with lift ${number(lift, 6)} has χ² = ${number(chi2)}
    <span class="whole">(${escapeHtml(pEquals(pValue(chi2)))})</span> on this curve, and more above it. The support that this takes peaks at
    <b>${number(peak.support, 3)}</b> (a count of ${number(peak.support * n, 3)}), at confidence
    <b>${number(peak.confidence, 3)}</b>; past there, more confidence needs less support.
    Tables exist at confidences ${between(feasible)}. ${trust}`;
}

function pointTable(curve, confidence) {
  const cells = curve.cells(confidence);
  const [a, b, c, d] = cells.map((cell) => number(cell, 3));
  const whole = nearestWhole(cells);
  return `<table class="numbers">
    <caption>At confidence ${number(confidence, 3)}, support ${number(curve.support(confidence), 3)}</caption>
    <tr><td></td><th scope="col">conclusion</th><th scope="col">not conclusion</th></tr>
    <tr><th scope="row">premise</th><td>${a}</td><td>${c}</td></tr>
    <tr><th scope="row">not premise</th><td>${b}</td><td>${d}</td></tr></table>
    <p><a href="table?${tableQuery(whole)}">Open the nearest whole-count table</a></p>`;
}

function showPoint({ curve, asked, point }) {
  const missing = '<p role="alert" class="problem">No table on this curve has that confidence.</p>';
  if (!curve) return fill("point", "");
  fill("point", asked === point ? pointTable(curve, point ?? curve.peak.confidence) : missing);
}

function showPins({ curve, numbers, pinned, pins }) {
  const rows = pins.map((pin, index) => {
    const others = encodeURIComponent(pinned.filter((_, i) => i !== index).join(","));
    const values = `n=${pin.n}&chi2=${pin.chi2}&lift=${pin.lift}&alpha=`;
    return `<p class="pin"><button data-local data-set="${values}">${setting(pin)}</button>
      <button data-local data-set="pins=${others}" aria-label="Unpin ${setting(pin)}">✕</button></p>`;
  });
  const button = document.getElementById("pin");
  const full = pins.length >= button.dataset.most;
  fill("pins", rows.join("") + (full ? '<p class="hint">Unpin a curve to add another.</p>' : ""));
  button.disabled = !curve || full || pinned.includes(numbers.join("_"));
}

function showReadouts() {
  if (page.tab !== "curve" || !document.getElementById("pin")) return;
  const state = current();
  fill("p", escapeHtml(pEquals(pValue(state.numbers[1]))));
  fill("impossible", state.problem && `<p role="alert" class="problem">${state.problem}</p>`);
  fill("sentence", state.curve ? sentence(state.curve) : "No curve has these values.");
  showPins(state);
  showPoint(state);
}

export function curveFigure() {
  if (page.tab !== "curve") return null;
  const { curve, pins, point } = current();
  return plotCurve(curve, pins, point, page.values.get("log") === "1");
}

function roundConfidence(curve, x) {
  const round = +x.toPrecision(2);
  return x !== curve.peak.confidence && hasTable(curve, round) ? round : x;
}

readers["curve-plot"] = {
  read({ x: sampled, data: { meta } }) {
    const x = roundConfidence(meta.curve, sampled);
    if (!hasTable(meta.curve, x)) return null;
    const cells = meta.curve.cells(x);
    const isPinned = setting(meta.curve) !== setting(current().curve ?? {});
    fill("point", pointTable(meta.curve, x));
    return {
      text: `Confidence ${number(x, 3)}: ${cellsText(cells, 3)}.`,
      link: `table?${tableQuery(nearestWhole(cells))}`,
      choose: () => isPinned || change([["conf", String(x)]], { local: true }),
    };
  },
  leave: () => current().point === null || showPoint(current()),
};

document.addEventListener("click", ({ target }) => {
  if (target.id !== "pin") return;
  const { numbers, pinned } = current();
  change([["pins", [...pinned, numbers.join("_")].join(",")]], { local: true });
});
document.addEventListener("arrived", resetAxis);
document.addEventListener("received", () => {
  if (page.tab === "curve" && page.params.get("alpha")) {
    change([["chi2", page.values.get("chi2")]], { local: true });
  }
});
document.addEventListener("changed", showReadouts);
document.addEventListener("rendered", showReadouts);
