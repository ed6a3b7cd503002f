// @ts-check
// In an exported web page, this stands in for dash.js and the server. In the app it does nothing,
// and the static site uses it to draw its plots.
import { page, received, redraw } from "./address.js";
import { draw } from "./main.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  scrollZoom: false,
  responsive: true,
};

/** @param {string} name */
const announce = (name) => document.dispatchEvent(new Event(name));

export function mountPlots() {
  for (const { id, firstElementChild } of document.querySelectorAll(".saved-plot")) {
    const [figure, hidden] = draw(id);
    document.getElementById(`${id}-frame`)?.toggleAttribute("hidden", Boolean(hidden));
    Plotly.react(firstElementChild, { .../** @type {object} */ (figure), config: CONFIG });
  }
}

/** @param {{ query: string, figures: object }} saved */
function show({ query, figures }) {
  // The file's address is its own, and no link to a tab.
  history.replaceState = () => {};
  Object.assign(page, {
    tab: document.body.dataset.tab,
    params: new URLSearchParams(query),
    values: new URLSearchParams(query),
    figures,
  });
  document.addEventListener("request", (event) => {
    received({ serial: /** @type {CustomEvent} */ (event).detail.serial, failed: true });
  });
  document.addEventListener("undrawn", mountPlots);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  for (const name of ["arrived", "rendered", "changed"]) announce(name);
  redraw();
}

const saved = document.getElementById("saved-view")?.textContent;
// By then every other script is listening.
if (saved) addEventListener("DOMContentLoaded", () => show(JSON.parse(saved)));
