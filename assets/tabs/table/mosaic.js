// @ts-check
// A 2×2 table as a picture: a band for each row, and area for count.

import { number } from "../../math/numbers.js";
import { escapeHtml } from "../../shell/markup.js";

/** @typedef {[premise: string, notPremise: string, conclusion: string, notConclusion: string]} Names */

/** Where the dividers stand, from 0 to 1. An empty row's divider stands on the independence line.
 * @param {number[]} cells */
export function dividers([a, b, c, d]) {
  const n = a + b + c + d;
  const independence = n ? (a + b) / n : 0.5;
  return {
    rows: n ? (a + c) / n : 0.5,
    upper: a + c ? a / (a + c) : independence,
    lower: b + d ? b / (b + d) : independence,
    independence,
  };
}

/** The HTML of the picture. `handles` is markup to put on top of it.
 * @type {(cells: number[], names: Names, show?: (count: number) => string, handles?: string) => string} */
export function mosaic(cells, names, show = number, handles = "") {
  const [premise, notPremise, conclusion, notConclusion] = names.map(escapeHtml);
  const places = Object.entries(dividers(cells)).map(([name, at]) => `--${name}:${100 * at}%`);
  places.push(`--row-share:${dividers(cells).rows}`);
  const tiles = cells.map((count, index) => {
    const [letter, text] = ["abcd"[index], show(count)];
    // A count that does not fit is left out whole; see mosaic.css.
    const label = `<span><i></i><span><var>${letter}</var> ${text}</span></span>`;
    return `<div class="tile-${letter}"${count ? "" : " hidden"}>${label}</div>`;
  });
  return `<div class="mosaic-columns"><span>${conclusion}</span><span>${notConclusion}</span></div>
    <div class="mosaic-rows"><span>${premise}</span><span>${notPremise}</span></div>
    <div class="mosaic-tiles" style="${places.join(";")}">
      ${tiles.join("")}<div class="independence"></div>${handles}
    </div>
    <p class="mosaic-key">${handles && "Drag a divider."} Area is count. Dashed: independence.</p>`;
}
