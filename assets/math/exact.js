// @ts-check
// The arithmetic of explorer/core/formulas/exact.py, so that rounding decides no sign and no ±1 here either.
// A test keeps the two equal.

/**
 * A fraction, not always in lowest terms. 1/0 and −1/0 are infinite and 0/0 is undefined.
 * A rounded value came through a root, a logarithm or a huge power.
 * @typedef {{ top: bigint, bottom: bigint, rounded: boolean }} Exact
 */

const PRECISION = 256;
const TIE = 160n; // rounded values that agree to this many bits are equal
const POINT = 384n; // the binary places of the series below
const UNIT = 1n << POINT;
const LARGEST_EXPONENT = 2 ** 16;
const LARGEST_EXACT_POWER_BITS = 512n;

/** @type {(x: bigint) => bigint} */
const size = (x) => (x < 0n ? -x : x);
/** @type {(x: bigint) => number} */
const bits = (x) => (x ? size(x).toString(2).length : 0);

/** @type {(top: bigint, bottom?: bigint) => Exact} */
export const fraction = (top, bottom = 1n) => ({ top, bottom, rounded: false });
export const ZERO = fraction(0n);
export const ONE = fraction(1n);
export const UNDEFINED = fraction(0n, 0n);

/** @type {(x: Exact) => number} */
export const sign = ({ top, bottom }) => (top || bottom ? +(top > 0n) - +(top < 0n) : Number.NaN);
/** @type {(x: Exact) => boolean} */
export const isFiniteValue = (x) => x.bottom > 0n;
/** @type {(x: Exact) => Exact} */
export const negate = (x) => ({ ...x, top: -x.top });
/** @type {(x: Exact) => Exact} */
export const abs = (x) => ({ ...x, top: size(x.top) });

/** The value as mantissa × 2^exponent. The last bit is set if any was lost, to round it rightly.
 * @type {(x: Exact, length: number) => [bigint, number]} */
function binary({ top, bottom }, length) {
  const exponent = bits(top) - bits(bottom) - length;
  const above = size(top) << BigInt(Math.max(0, -exponent));
  const below = bottom << BigInt(Math.max(0, exponent));
  const mantissa = (above / below) | (above % below ? 1n : 0n);
  return [top < 0n ? -mantissa : mantissa, exponent];
}

/** @type {(x: Exact) => number} */
export function toNumber(x) {
  if (!x.top || !x.bottom) return Number(x.top) / Number(x.bottom > 0n);
  const [mantissa, exponent] = binary(x, 64);
  return Number(mantissa) * 2 ** -64 * 2 ** (exponent + 64);
}

/** For the results that are 0, ±1, infinite or undefined. @type {(x: number) => Exact} */
const limit = (x) => ({
  top: BigInt(Math.sign(x) || 0),
  bottom: BigInt(Number.isFinite(x)),
  rounded: true,
});

/** @type {(mantissa: bigint, exponent: number) => Exact} */
function fromBinary(mantissa, exponent) {
  const magnitude = bits(mantissa) + exponent;
  if (!mantissa || magnitude < -LARGEST_EXPONENT) return limit(0);
  if (magnitude > LARGEST_EXPONENT) return limit(Number(mantissa) / 0);
  const [up, down] = [exponent, -exponent].map((shift) => BigInt(Math.max(0, shift)));
  return { top: mantissa << up, bottom: 1n << down, rounded: true };
}

/** @type {(top: bigint, bottom: bigint, x: Exact, y: Exact) => Exact} */
const result = (top, bottom, x, y) =>
  x.rounded || y.rounded
    ? fromBinary(...binary(fraction(top, bottom), PRECISION))
    : fraction(top, bottom);

/** Among infinities only a finite value's sign matters. @type {(x: Exact) => number} */
const outline = (x) => (x.bottom ? sign(x) : toNumber(x));

/** @type {(x: Exact) => Exact} */
export function lowestTerms(x) {
  let [divisor, rest] = [size(x.top), x.bottom];
  while (rest) [divisor, rest] = [rest, divisor % rest];
  return divisor ? { ...x, top: x.top / divisor, bottom: x.bottom / divisor } : x;
}

/** @type {(x: Exact, y: Exact) => boolean} */
export function tied(x, y) {
  if (!x.bottom || !y.bottom) return outline(x) === outline(y);
  const gap = size(x.top * y.bottom - y.top * x.bottom);
  return !gap || ((x.rounded || y.rounded) && gap << TIE < size(x.top * y.bottom));
}

/** @type {(x: Exact, y: Exact) => boolean} */
export const isBelow = (x, y) =>
  x.bottom && y.bottom ? x.top * y.bottom < y.top * x.bottom : outline(x) < outline(y);

/** @type {(x: Exact, y: Exact) => Exact} */
export function add(x, y) {
  if (!x.bottom || !y.bottom) return limit(outline(x) + outline(y));
  if ((x.rounded || y.rounded) && tied(x, negate(y))) return ZERO;
  if (x.bottom === y.bottom) return result(x.top + y.top, x.bottom, x, y);
  return result(x.top * y.bottom + y.top * x.bottom, x.bottom * y.bottom, x, y);
}

/** @type {(x: Exact, y: Exact) => Exact} */
export const subtract = (x, y) => add(x, negate(y));

/** @type {(x: Exact, y: Exact) => Exact} */
export function multiply(x, y) {
  if (!x.bottom || !y.bottom) return limit(outline(x) * outline(y));
  return result(x.top * y.top, x.bottom * y.bottom, x, y);
}

/** @type {(x: Exact, y: Exact) => Exact} */
export function divide(x, y) {
  if (!x.bottom || !y.bottom || !y.top) return limit(outline(x) / outline(y));
  return result(BigInt(sign(y)) * x.top * y.bottom, x.bottom * size(y.top), x, y);
}

/** @type {(x: Exact) => Exact} */
export function sqrt(x) {
  if (!x.bottom || x.top <= 0n) return limit(Math.sqrt(outline(x)));
  const [mantissa, exponent] = binary(x, 2 * PRECISION);
  const square = exponent % 2 ? 2n * mantissa : mantissa;
  let root = 1n << BigInt(PRECISION + 2);
  while (root * root > square) root = (root + square / root) / 2n;
  return fromBinary(root, Math.floor(exponent / 2));
}

/** ln((1 + z)/(1 − z)), in fixed point. @type {(z: bigint) => bigint} */
function logSeries(z) {
  let sum = 0n;
  for (let term = z, i = 1n; term; term = (term * z * z) / (UNIT * UNIT), i += 2n) sum += term / i;
  return 2n * sum;
}
const LN_2 = logSeries(UNIT / 3n);

/** @type {(x: Exact) => Exact} */
export function log(x) {
  if (!x.bottom || x.top <= 0n) return limit(Math.log(outline(x)));
  if (tied(x, ONE)) return ZERO;
  const [mantissa, exponent] = binary(x, Number(POINT));
  const nearOne = logSeries(((mantissa - UNIT) * UNIT) / (mantissa + UNIT));
  return fromBinary(nearOne + (BigInt(exponent) + POINT) * LN_2, -Number(POINT));
}

/** @type {(x: Exact) => Exact} */
function exp(x) {
  const fixed = (x.top << POINT) / x.bottom;
  let sum = 0n;
  for (let term = UNIT, i = 1n; term; term = (term * (fixed % LN_2)) / (UNIT * i++)) sum += term;
  return fromBinary(sum, Number(fixed / LN_2 - POINT));
}

/** @type {(base: Exact, exponent: Exact) => Exact} */
export function power(base, exponent) {
  const [x, y] = [base, exponent].map(lowestTerms);
  const isWhole = y.bottom === 1n;
  const isSmall = BigInt(bits(x.top) + bits(x.bottom)) * size(y.top) <= LARGEST_EXACT_POWER_BITS;
  if (isWhole && isSmall && x.bottom && !x.rounded && !y.rounded) {
    const raised = fraction(x.top ** size(y.top), x.bottom ** size(y.top));
    return y.top < 0n ? divide(ONE, raised) : raised;
  }
  if (sign(y) === 0 || tied(x, ONE) || (sign(y) && !y.bottom && tied(abs(x), ONE))) return limit(1);
  if (x.top < 0n && x.bottom && y.bottom && !isWhole) return UNDEFINED;
  const logarithm = multiply(y, log(abs(x)));
  const magnitude = logarithm.bottom ? exp(logarithm) : limit(Math.exp(outline(logarithm)));
  return x.top < 0n && isWhole && y.top % 2n ? negate(magnitude) : magnitude;
}
