// @ts-check
// The Rules tab: bring what a click asked for into view, and keep the keyboard's place.

export {};

/** @type {HTMLElement | null} where focus returns when its card closes */
let ruleButton = null;
let isOpening = false;

const card = () => document.getElementById("rule-card");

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
