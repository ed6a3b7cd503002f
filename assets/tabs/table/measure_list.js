// @ts-check
// A row of the measure list: a value as a dot on a scale, with a bar from its independent value.
import { evaluate, normalizedValue, point } from "../../math/evaluate.js";
import { add, divide, multiply, toNumber } from "../../math/exact.js";
import { number } from "../../math/numbers.js";

/**
 * @typedef {import("../../math/evaluate.js").Point} Point
 * @typedef {import("../../math/exact.js").Exact} Exact
 */

/** The table with the same margins and no association. @type {(at: Point) => Point} */
function independent({ a, b, c, d, n }) {
  const [rows, columns] = [
    [add(a, c), add(b, d)],
    [add(a, b), add(c, d)],
  ];
  return point(columns.flatMap((column) => rows.map((row) => divide(multiply(row, column), n))));
}

/** Maps 0, 1 and ∞ to 0, ½ and 1, so that an unbounded scale fits. @type {(x: number) => number} */
const squeezed = (x) => Math.sign(x) * (1 - 1 / (1 + Math.log2(1 + Math.abs(x))));

/** @type {(value: number, start: number, ends: number[]) => string} */
function scale(value, start, ends) {
  const low = value < ends[0] || start < ends[0] ? Number.NEGATIVE_INFINITY : ends[0];
  const high = value > ends[1] || start > ends[1] ? Number.POSITIVE_INFINITY : ends[1];
  const along = Number.isFinite(high - low) ? Number : squeezed;
  const [to, from] = [value, start].map(
    (x) => (100 * (along(x) - along(low))) / (along(high) - along(low)),
  );
  let marks = Number.isNaN(to) ? "" : `<i class="dot" style="left:${to}%"></i>`;
  if (!Number.isNaN(to + from)) {
    const bar = `left:${Math.min(from, to)}%;width:${Math.abs(to - from)}%`;
    marks += `<i class="bar${to < from ? " below" : ""}" style="${bar}"></i>`;
    marks += `<i class="start" style="left:${from}%"></i>`;
  }
  const [left, right] = [low, high].map((end) => `<small>${number(end).replace("+", "")}</small>`);
  return `<span class="scale" aria-hidden="true">${left}<span>${marks}</span>${right}</span>`;
}

/** A row's value, and the HTML of its scale. `extremes` are those of its normalization, if any.
 * @type {(row: HTMLElement, extremes: any, at: Point) => [Exact, string]} */
export function reading({ dataset }, extremes, at) {
  const tree = JSON.parse(dataset.tree ?? "");
  const [value, start] = [at, independent(at)].map((table) =>
    extremes ? normalizedValue(tree, extremes, table) : evaluate(tree, table),
  );
  const ends = [dataset.low, dataset.high].map((end) => Number(end?.replace("inf", "Infinity")));
  return [value, scale(toNumber(value), toNumber(start), ends)];
}
