// The header: tabs that remember their state, and presentation mode.
import { change, linkTo, page, redraw } from "./address.js";
import { remember, remembered } from "./memory.js";

const present = document.getElementById("present");
const isOn = (name, params = page.params) => ["1", "true"].includes(params.get(name));

function showMode(params) {
  const embedded = isOn("embed", params);
  document.documentElement.classList.toggle("embed", embedded);
  document.documentElement.classList.toggle("present", embedded || isOn("present", params));
  present.setAttribute("aria-pressed", isOn("present", params));
}

function showTabs() {
  if (!page.tab) return;
  remember();
  for (const link of document.querySelectorAll("nav a")) {
    const { tab } = link.dataset;
    link.href = linkTo(tab, remembered(tab));
    if (tab === page.tab) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  showMode(page.params);
}

const setPresenting = (on) => change([["present", on ? "1" : null]], { local: true });

showMode(new URLSearchParams(location.search));
present.addEventListener("click", () => setPresenting(!isOn("present")));
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && isOn("present") && !document.querySelector("dialog[open]")) {
    setPresenting(false);
  }
});
document.addEventListener("changed", showTabs);
document.addEventListener("arrived", () => {
  const name = document.querySelector(`nav [data-tab="${page.tab}"]`).textContent;
  document.title = `${name} · Measure Explorer`;
  document.body.dataset.tab = page.tab;
  scrollTo(0, 0);
  // On a phone the results matter more than a long list of links above them.
  if (matchMedia("(max-width: 56rem)").matches) {
    for (const details of document.querySelectorAll("details.roomy")) {
      Object.assign(details, { offered: true, open: false });
    }
  }
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
