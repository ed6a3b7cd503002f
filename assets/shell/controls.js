// Inputs, sliders and buttons change parameters of the address, and show what it holds.
import { changesOf } from "./actions.js";
import { change, isBusy, page } from "./address.js";
import { enter, numberInUse } from "./entry.js";

const TYPING_PAUSE = 180;
const SCALES = {
  linear: [(x) => x, (x) => x],
  log: [Math.log, Math.exp],
  odds: [(x) => Math.log(x / (1 - x)), (x) => 1 / (1 + Math.exp(-x))],
};

function sliderScale(slider) {
  const [forward, back] = SCALES[slider.dataset.scale];
  const [low, high] = [slider.dataset.low, slider.dataset.high].map((end) => forward(+end));
  return {
    position: (value) => ((forward(value) - low) / (high - low)) * slider.max,
    value(position) {
      const value = +back(low + ((high - low) * position) / slider.max).toPrecision(3);
      return "whole" in slider.dataset ? Math.round(value) : value;
    },
  };
}

export function showSlider(slider) {
  const { for: name, value: served } = slider.dataset;
  const value = "local" in slider.dataset ? (numberInUse(name) ?? served) : served;
  const scale = sliderScale(slider);
  if (scale.value(+slider.value) !== +value) {
    slider.value = Math.min(Math.max(scale.position(+value), 0), slider.max);
  }
  slider.setAttribute("aria-valuetext", value);
}

function showField(field) {
  const text = page.params.get(field.name);
  if (field.type === "checkbox") {
    const on = field.hasAttribute("value") ? [field.value] : ["1", "true"];
    const entries = text?.toLowerCase().split(",");
    field.checked = entries ? on.some((entry) => entries.includes(entry)) : field.defaultChecked;
  } else if (field.options) {
    const options = [...field.options];
    const chosen = options.find((o) => o.value === text) ?? options.find((o) => o.defaultSelected);
    field.selectedIndex = chosen?.index ?? 0;
  } else if (field.value !== (text ?? field.defaultValue)) {
    field.value = text ?? field.defaultValue;
  }
}

function showControls() {
  document.querySelectorAll("main [name]").forEach(showField);
  // A slider that waits for the server must not be pulled back by an older answer.
  const sliders = isBusy() ? "[data-for][data-local]" : "[data-for]";
  document.querySelectorAll(sliders).forEach(showSlider);
}

function entered(field) {
  if (field.type !== "checkbox") return field.value;
  if (!field.hasAttribute("value")) return field.checked ? "1" : "0";
  const ticked = document.querySelectorAll(`[name="${field.name}"]:checked`);
  return [...ticked].map((box) => box.value).join(",");
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest("main") || !(target.name || target.dataset.for)) return;
  const local = "local" in target.dataset;
  const also = changesOf(target.dataset.also);
  if (target.type === "range") {
    const value = String(sliderScale(target).value(+target.value));
    change([...also, [target.dataset.for, value]], { local });
  } else if (target.dataset.limits) {
    enter(target, also);
  } else {
    const delay = target.type === "text" ? TYPING_PAUSE : 0;
    change([...also, [target.name, entered(target)]], { local, delay });
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-set]");
  if (button) change(changesOf(button.dataset.set), { local: "local" in button.dataset });
});

document.addEventListener("changed", showControls);
document.addEventListener("rendered", () => {
  showControls();
  for (const field of document.querySelectorAll("details [aria-invalid]")) {
    field.closest("details").open = true;
  }
});
