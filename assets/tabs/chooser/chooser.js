// @ts-check
// The measure chooser: its search, its lists of measures and the sliders of parameters.
import { verbs } from "../../shell/actions.js";
import { change, isBusy, page } from "../../shell/address.js";

const TYPING_PAUSE = 180;
const SLIDING_PAUSE = 700;
const MOST_FOUND = 8;
/** @type {Record<string, string>} */
const SPELLED = { χ: "chi", φ: "phi", κ: "kappa", λ: "lambda" };

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[χφκλ]/g, (letter) => SPELLED[letter])
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[-_]/g, " ");

/** @type {(tag: string, textContent: string) => HTMLElement} */
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

/** A measure's key, then its names in other tools and textbooks.
 * @type {(option: HTMLOptionElement) => string[]} */
const names = ({ value, dataset }) => [value, ...(dataset.aliases?.split(" ") ?? [])];

/** The options that the text matches: by their whole name first, by their description last.
 * @type {(select: HTMLSelectElement, text: string) => HTMLOptionElement[]} */
function matches(select, text) {
  const words = plain(text).split(/\s+/).filter(Boolean);
  const options = [...select.options].filter(({ value }) => value && !value.includes(","));
  /** @param {(option: HTMLOptionElement) => string} about */
  const holding = (about) =>
    options.filter((option) => words.every((word) => plain(about(option)).includes(word)));
  return [
    ...new Set([
      ...options.filter((option) => names(option).map(plain).includes(words.join(" "))),
      ...holding((option) => `${option.text} ${names(option).join(" ")}`),
      ...holding((option) => `${option.text} ${option.title} ${option.closest("optgroup")?.label}`),
    ]),
  ];
}

/** @param {HTMLInputElement} box */
function search(box) {
  const select = document.getElementById(box.dataset.searches ?? "");
  const results = box.nextElementSibling;
  if (!(select instanceof HTMLSelectElement) || !results) return;
  if (!box.value.trim()) return results.replaceChildren();
  const found = matches(select, box.value);
  const buttons = found.slice(0, MOST_FOUND).map((option) => {
    const { value, text, title } = option;
    const aliases = names(option).slice(1).join(", ").replaceAll("_", " ");
    const button = element("button", text);
    button.append(element("small", aliases ? `${title} Also called ${aliases}.` : title));
    button.onclick = () => {
      box.value = "";
      results.replaceChildren();
      select.focus();
      select.value = value;
      select.dispatchEvent(new Event("input", { bubbles: true }));
    };
    return button;
  });
  const more = found.length - buttons.length;
  const note = found.length ? `and ${more} more` : "No measure matches. You can type its formula.";
  results.replaceChildren(...buttons, more || !found.length ? element("small", note) : "");
}

// While a slider moves, the server is told to start no proofs for the values that it passes.
let slide = 0;
function noteSliding() {
  clearTimeout(slide);
  slide = setTimeout(() => {
    if (isBusy()) return; // its answer starts the pause again
    slide = 0;
    if (page.tab === "space") change([]);
  }, SLIDING_PAUSE);
}
document.addEventListener("received", () => slide && noteSliding());
addEventListener(
  "request",
  (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (slide && detail.tab === detail.leaves) detail.query += "&sliding=1";
  },
  { capture: true },
);

/** @param {HTMLInputElement} input */
function setParameters(input) {
  const group = /** @type {HTMLElement} */ (input.closest("[data-parameters]"));
  /** @type {(row: Element | null, piece: string) => HTMLInputElement} */
  const box = (row, piece) => /** @type {any} */ (row?.querySelector(`[data-piece=${piece}]`));
  const sliding = input.type === "range";
  if (sliding) {
    box(input.closest("[data-parameter]"), "value").value = input.value;
    noteSliding();
  }
  const entries = [...group.querySelectorAll("[data-parameter]")].map((row) => {
    const [value, low, high] = ["value", "low", "high"].map((piece) =>
      box(row, piece).value.replaceAll(",", "%2C").replaceAll("_", " "),
    );
    const ends = low === "0" && high === "1" ? [] : [low, high];
    return [row.getAttribute("data-parameter"), value, ...ends].join("_");
  });
  change([[group.dataset.parameters, entries.join(",")]], { delay: sliding ? 0 : TYPING_PAUSE });
}

// This runs before controls.js reads the choice.
document.addEventListener(
  "input",
  ({ target }) => {
    if (target instanceof HTMLSelectElement) {
      const { adds, formField } = target.dataset;
      if (adds && target.value) change(verbs.add(adds, target.value));
      if (adds) target.value = "";
      if (formField && !target.selectedOptions[0]?.hasAttribute("data-normalizable")) {
        page.params.delete(formField);
      }
    } else if (target instanceof HTMLInputElement) {
      if (target.dataset.searches) search(target);
      else if (target.closest("[data-parameters]")) setParameters(target);
    }
  },
  { capture: true },
);

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target instanceof HTMLElement && target.dataset.searches) {
    setTimeout(() => target.nextElementSibling?.querySelector("button")?.click());
  }
});

// A box that holds one piece of a parameter has no name, so controls.js does not keep it current.
function showPieces() {
  if (isBusy()) return;
  for (const box of document.querySelectorAll("input[data-piece]")) {
    const isRefused = box.closest("[data-parameters]")?.querySelector("[role=alert]");
    if (!(box instanceof HTMLInputElement) || isRefused) continue;
    if (box !== document.activeElement) box.value = box.defaultValue;
  }
}
document.addEventListener("changed", showPieces);
document.addEventListener("rendered", showPieces);
