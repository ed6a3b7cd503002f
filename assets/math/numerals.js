// @ts-check
// explorer/core/numerals.py again, so that typing needs no server. A test keeps the two equal.
import { divide, fraction, lowestTerms } from "./exact.js";

/** @typedef {import("./exact.js").Exact} Exact */

const LONGEST = 60;
const PLAIN = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?$/;
const GROUPED = /^([+-]?[1-9]\d{0,2}(?:([ ,.'’_])\d{3})(?:\2\d{3})*)([.,]\d+)?$/;

/** A mistake that has its own explanation. */
export class InputError extends Error {}

/** @type {(text: string, counting: boolean) => Exact | null} */
function readDecimal(text, counting) {
  let plain = text;
  const grouped = GROUPED.exec(text);
  if (grouped) {
    const [, whole, mark, decimals = ""] = grouped;
    const joined = whole.replaceAll(mark, "");
    const lone = ",.".includes(mark) && whole.split(mark).length === 2 && !decimals;
    if (lone && counting === (mark === ".")) {
      const point = whole.replace(mark, ".") + (counting ? "0" : "");
      throw new InputError(`“${text}” could mean ${joined} or ${point}. Write one of those.`);
    }
    if ((counting || !lone) && !decimals.startsWith(mark)) plain = joined + decimals;
  }
  const match = PLAIN.exec(plain.replaceAll(",", "."));
  if (!match) return null;
  const [, sign, whole, decimals, exponent = "0"] = match;
  const shift = +exponent - decimals.length;
  const [up, down] = [shift, -shift].map((places) => 10n ** BigInt(Math.max(0, places)));
  return fraction(BigInt(sign + whole + decimals) * up, down);
}

/** @type {(text: string, counting: boolean) => Exact | null} */
function readUnreduced(text, counting) {
  if (text.endsWith("%")) {
    const percent = readDecimal(text.slice(0, -1).trim(), false);
    return percent && divide(percent, fraction(100n));
  }
  const slash = text.indexOf("/");
  if (slash < 0) return readDecimal(text.replace(/^10\^/, "1e"), counting);
  const top = readDecimal(text.slice(0, slash).trim(), counting);
  const bottom = readDecimal(text.slice(slash + 1).trim(), counting);
  return top && bottom?.top ? divide(top, bottom) : null;
}

/** The value of 2.5, 2,5, 1 000, 1e7, 10^7, 5% or 1/3; null if the text is no number.
 * @type {(typed: string, counting?: boolean) => Exact | null} */
export function readNumber(typed, counting = false) {
  const text = typed.trim().replace(/\s+/g, " ").toLowerCase().replaceAll("−", "-");
  const value = text.length > LONGEST ? null : readUnreduced(text, counting);
  return value && lowestTerms(value);
}
