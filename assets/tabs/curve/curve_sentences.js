// @ts-check
// What the curve and its marked point say, in words, about an example rule.
import { pValue } from "../../math/curve_math.js";
import { nearestWhole, number, pEquals, tableQuery } from "../../math/numbers.js";
import { escapeHtml } from "../../shell/markup.js";
import { mosaic } from "../table/mosaic.js";

/** @typedef {import("../table/mosaic.js").Names} Names */

/** @type {(share: number) => string} */
function percent(share) {
  const text = number(100 * share, 3);
  return `${text === "100" && share < 1 ? "≈" : ""}${text}%`;
}

/** A point of the curve rarely has whole counts. @type {(count: number) => string} */
function roughly(count) {
  const whole = Math.round(count);
  if (Math.abs(count - whole) <= 1e-9 * count) return `=&nbsp;${number(whole)}`;
  return count < 1 ? "&lt;&nbsp;1" : `≈&nbsp;${number(whole)}`;
}

/** @type {(curve: any, names: Names) => string} */
export function sentence({ n, chi2, lift, peak }, names) {
  const [premise, , conclusion] = names.map(escapeHtml);
  return `A rule such as <b>${premise} ⇒ ${conclusion}</b> has lift ${number(lift, 6)} if cases with
    ${premise} have ${conclusion} ${number(lift, 6)} times as often as all cases do.
    Among ${number(n)} cases, every rule on this curve has that lift and <b>the same evidence</b>,
    <span class="whole">χ² = ${number(chi2)} (${escapeHtml(pEquals(pValue(chi2)))})</span>.
    Rules above it have more. Its peak is at support <b>${number(peak.support, 3)}</b> and
    confidence <b>${number(peak.confidence, 3)}</b>.`;
}

/** @type {(curve: any) => string} */
export function rangesSentence({ peak, feasible, reliable }) {
  /** @type {(ends: number[]) => string} */
  const between = ([low, high]) => `between ${number(low, 3)} and ${number(high, 3)}`;
  const advice = reliable
    ? `Every expected count is above 5 ${between(reliable)}, which is the usual condition for
      χ²'s p near 0.05. Elsewhere, and for a much smaller p, use Fisher's test.`
    : "All of them have an expected count of 5 or less, so check a rule with Fisher's test.";
  return `The peak is at conf* = ${number(peak.confidence, 3)}, supp* = ${number(peak.support, 3)}.
    Left of it, support and confidence rise together; right of it, more confidence needs less
    support. Tables exist at confidences ${between(feasible)}. ${advice}`;
}

/** @type {(title: string, curve: any, confidence: number, names: Names) => string} */
export function markedTable(title, curve, confidence, names) {
  const [premise, , conclusion] = names.map(escapeHtml);
  const cells = curve.cells(confidence);
  const counts = [..."abcd"].map((letter, i) => `${letter}&nbsp;${roughly(cells[i])}`);
  const support = curve.support(confidence);
  const rule = new URLSearchParams({ premise: names[0], conclusion: names[2] });
  const address = escapeHtml(`table?${tableQuery(nearestWhole(cells))}&${rule}`);
  const link = `<p><a href="${address}">Open the nearest whole-count table</a></p>`;
  return `<div class="mosaic">${mosaic(cells, names, roughly)}</div>
    <p><b>${title}:</b> ${percent(confidence)} of the cases with ${premise} have ${conclusion}
    (confidence ${number(confidence, 3)}), and ${percent(support)} of all have both
    (support ${number(support, 3)}). <span class="hint">${counts.join(", ")}</span></p>
    ${document.documentElement.classList.contains("standalone") ? "" : link}`;
}
