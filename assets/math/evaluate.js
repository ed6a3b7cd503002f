// @ts-check
// The value of a measure on a table, from the formulas as the server parsed them.
import * as exact from "./exact.js";
import { readNumber } from "./numerals.js";

/**
 * @typedef {import("./exact.js").Exact} Exact
 * @typedef {string | [string, ...Tree[]]} Tree a letter or a number, or an operation on trees
 * @typedef {{ maximum: number[][], minimum: number[][] }} Extremes each cell's weights of a to d
 * @typedef {Record<string, Exact>} Point the values of a, b, c, d, n and k
 */

const { add, divide, fraction, isBelow, log, multiply, sign, subtract, UNDEFINED, ZERO } = exact;

/** @type {(beats: (x: Exact, y: Exact) => boolean) => (...values: Exact[]) => Exact} */
const extreme =
  (beats) =>
  (...values) =>
    values.some((x) => Number.isNaN(sign(x)))
      ? UNDEFINED
      : values.reduce((best, x) => (beats(x, best) ? x : best));

/** @type {(base: bigint) => (x: Exact) => Exact} */
const logTo = (base) => (x) =>
  exact.tied(x, exact.ONE) ? ZERO : divide(log(x), log(fraction(base)));

/** @type {Record<string, (...values: Exact[]) => Exact>} */
const OPERATIONS = {
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "^": exact.power,
  neg: exact.negate,
  sqrt: exact.sqrt,
  log,
  log2: logTo(2n),
  log10: logTo(10n),
  exp: exact.exp,
  tanh: exact.tanh,
  sign: exact.signum,
  abs: exact.abs,
  min: extreme(isBelow),
  max: extreme((x, y) => isBelow(y, x)),
};

/** @type {(tree: Tree, at: Point) => Exact} */
export function evaluate(tree, at) {
  if (typeof tree === "string") return at[tree] ?? readNumber(tree);
  const [operation, ...operands] = tree;
  const value = (/** @type {number} */ place) => evaluate(operands[place], at);
  if (operation === "by_sign") return isDegenerate(at) ? UNDEFINED : value(at.k.top < 0n ? 1 : 0);
  if (operation === "if_zero") return value(sign(value(0)) === 0 ? 1 : 2);
  return OPERATIONS[operation](...operands.map((_, place) => value(place)));
}

/** @type {(cells: Exact[]) => Point} */
export function point([a, b, c, d]) {
  return { a, b, c, d, n: [a, b, c, d].reduce(add), k: subtract(multiply(a, d), multiply(b, c)) };
}

/** @type {(at: Point) => boolean} */
export const isDegenerate = ({ a, b, c, d }) =>
  [add(a, b), add(a, c), add(b, d), add(c, d)].some((margin) => !margin.top);

/** 1 if the premise entails the conclusion, −1 if it refutes it, else 0.
 * @type {(at: Point) => number} */
export const entailment = ({ a, c }) => +!c.top - +!a.top;

/** @type {(tree: Tree, extremes: Extremes, at: Point) => Exact} */
export function normalizedValue(tree, { maximum, minimum }, at) {
  if (isDegenerate(at)) return UNDEFINED;
  if (!at.k.top) return ZERO;
  const cells = (at.k.top > 0n ? maximum : minimum).map((weights) =>
    weights.map((weight, i) => multiply(fraction(BigInt(weight)), at["abcd"[i]])).reduce(add),
  );
  const divisor = exact.abs(evaluate(tree, point(cells)));
  return divisor.top && divisor.bottom ? divide(evaluate(tree, at), divisor) : UNDEFINED;
}

/** Whether a normalized value is ±1 exactly when it should be; null if it has no finite value.
 * @type {(value: Exact, at: Point) => boolean | null} */
export function isRightAtExtremes(value, at) {
  if (!exact.isFiniteValue(value)) return null;
  return entailment(at) === (exact.tied(exact.abs(value), exact.ONE) ? sign(value) : 0);
}
