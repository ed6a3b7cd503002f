// @ts-check
// Buttons that say what to do. In data-set and data-also, "name:verb=argument" is worked out at the
// click, so it builds on changes that the server has not answered yet.
import { isBusy, page, parseChanges } from "./address.js";

/** @typedef {[name: string, value: string | null][]} Changes */

// An answer replaces page.values. A request that fails, as on the static site while Python starts,
// leaves the same object in place.
let valuesAtRequest = page.values;
document.addEventListener("request", () => {
  valuesAtRequest = page.values;
});
export const isAnswered = () => !isBusy() && page.values !== valuesAtRequest;

/** A parameter's latest text: as it was entered, and once answered, as the server read it.
 * @type {(name: string) => string} */
export const latest = (name) => (isAnswered() ? page.values : page.params).get(name) ?? "";

/** A comma inside quotes belongs to its entry.
 * @type {(text: string) => string[]} */
const entries = (text) => text.match(/(?:"[^"]*"|[^,])+/g) ?? [];

/** A tab's script may add verbs of its own.
 * @type {Record<string, (name: string, argument: string) => Changes>} */
export const verbs = {
  add: (name, added) => [[name, [...new Set(entries(`${latest(name)},${added}`))].join(",")]],
  remove(name, removed) {
    const kept = entries(latest(name)).filter((entry) => entry !== removed);
    return [[name, kept.join(",")]];
  },
  toggle: (name, value) => [[name, latest(name) === value ? null : value]],
};

/** @type {(text: string | undefined) => Changes} */
export const changesOf = (text) =>
  parseChanges(text).flatMap(([target, argument]) => {
    const [name, verb] = String(target).split(":");
    return verb ? verbs[verb](name, argument ?? "") : [[name, argument]];
  });
