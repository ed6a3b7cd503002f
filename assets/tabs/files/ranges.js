// @ts-check
// Each column of numbers has a box for its ranges, and all boxes make up one parameter.
import { latest, verbs } from "../../shell/actions.js";
import { change } from "../../shell/address.js";

verbs.cut = (name, ranges) => [[name, [latest(name), ranges].filter(Boolean).join("|")]];

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.ranges) return;
  const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll("input[data-ranges]")
  );
  const filled = [...boxes].filter((box) => box.value.trim());
  change([["bins", filled.map((box) => `${box.dataset.ranges}:${box.value.trim()}`).join("|")]]);
});
