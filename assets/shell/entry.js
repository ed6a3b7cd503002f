// @ts-check
// Boxes whose numbers are read in the browser, by the limits that explorer/tabs/fields.py gives.

import { toNumber } from "../math/exact.js";
import { InputError, readNumber } from "../math/numerals.js";
import { change, page } from "./address.js";

/**
 * @typedef {object} Limits
 * @property {string} label
 * @property {string} rule
 * @property {number} low
 * @property {number} high
 * @property {boolean} [count] a cell of a table, which may be a fraction
 * @property {boolean} [whole]
 * @property {boolean} [exclusive]
 * @property {boolean} [optional]
 * @property {number} [smallest]
 * @property {string} [too_small]
 */

const LARGEST_DENOMINATOR = 10n ** 24n;
const PAUSE_BEFORE_COMPLAINT = 400; // "40/" is on its way to "40/3"
/** @type {WeakMap<Element, number>} */
const complaints = new WeakMap();

/** @type {(text: string, limits: Limits) => boolean} */
function isAllowed(text, { low, high, count, whole, exclusive, smallest = 0, too_small }) {
  const value = readNumber(text, count || whole);
  if (!value || toNumber(value) < low || (low >= 0 && value.top < 0n)) return false;
  if (count) {
    const fits = value.top <= BigInt(high) * value.bottom && value.bottom <= LARGEST_DENOMINATOR;
    return fits && !text.includes("%");
  }
  if (whole && value.bottom !== 1n) return false;
  const x = toNumber(value);
  if (value.top > 0n && x < smallest) throw new InputError(`“${text.slice(0, 40)}” ${too_small}`);
  return exclusive ? low < x && x < high : x <= high;
}

/** What is wrong with the text, in the server's words, or "".
 * @type {(text: string, limits: Limits) => string} */
export function problemWith(text, limits) {
  try {
    if ((limits.optional && !text.trim()) || isAllowed(text, limits)) return "";
  } catch (error) {
    if (error instanceof InputError) return `${limits.label}: ${error.message}`;
    throw error;
  }
  const found = text.trim() ? `got “${text.slice(0, 40)}”` : "it is blank";
  return `${limits.label} must be ${limits.rule}; ${found}.`;
}

/** The number in use for a parameter, however it was typed; null if there is none.
 * @type {(name: string) => number | null} */
export function numberInUse(name) {
  const limits = JSON.parse(document.getElementById(`field-${name}`)?.dataset.limits ?? "{}");
  const value = readNumber(page.values.get(name) ?? "", limits.count || limits.whole);
  return value && toNumber(value);
}

/** @type {(box: HTMLInputElement, problem: string) => void} */
function complain(box, problem) {
  const id = `problem-${box.name}`;
  const used = page.values.get(box.name);
  const message = document.getElementById(id) ?? document.createElement("p");
  Object.assign(message, { id, className: "problem" }).setAttribute("role", "alert");
  message.textContent = used ? `${problem} Showing ${used.slice(0, 40)} instead.` : problem;
  if (!message.isConnected) box.closest(".field, section")?.append(message);
  box.setAttribute("aria-invalid", "true");
  box.setAttribute("aria-describedby", id);
}

/** Use what was typed, or keep it in the address and say what is wrong with it.
 * @type {(box: HTMLInputElement, also: [string, string | null][]) => void} */
export function enter(box, also) {
  const { name, value: text } = box;
  const problem = problemWith(text, JSON.parse(box.dataset.limits ?? ""));
  clearTimeout(complaints.get(box));
  if (!problem) return change([...also, [name, text.trim() ? text : null]], { local: true });
  page.params.set(name, text);
  change([], { local: true });
  const later = () => box.isConnected && box.value === text && complain(box, problem);
  complaints.set(box, setTimeout(later, PAUSE_BEFORE_COMPLAINT));
}

// A valid value, from the box or from its slider, has removed the message.
document.addEventListener("changed", () => {
  for (const box of document.querySelectorAll("[data-limits][aria-invalid]")) {
    if (document.getElementById(box.getAttribute("aria-describedby") ?? "")) continue;
    box.removeAttribute("aria-invalid");
    box.removeAttribute("aria-describedby");
  }
});
