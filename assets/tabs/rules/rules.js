// @ts-check
// The Rules tab: bring what a click asked for into view, and keep the keyboard's place.
import { isAnswered, latest, verbs } from "../../shell/actions.js";

/** @type {HTMLElement | null} where focus returns when its card closes */
let ruleButton = null;
let isOpening = false;

const card = () => document.getElementById("rule-card");

// The page shown can differ from the address, which may name a rule or a page past the last.
verbs.turn = (name, step) => {
  const shown = document.querySelector("[data-page]")?.getAttribute("data-page");
  const current = Number(isAnswered() ? shown : latest(name) || 1);
  return [[name, String(Math.max(1, current + Number(step)))]];
};

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.reveals) document.getElementById(target.dataset.reveals)?.scrollIntoView();
  if ("opensRule" in target.dataset) [ruleButton, isOpening] = [target, true];
  if (target.matches("#rule-card > button")) ruleButton?.focus({ preventScroll: true });
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !document.querySelector("dialog[open]")) {
    card()?.querySelector("button")?.click();
  }
});

document.addEventListener("received", () => {
  if (isOpening) requestAnimationFrame(() => card()?.focus({ preventScroll: true }));
  isOpening = false;
});
