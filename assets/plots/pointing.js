// Pointing at a plot describes the point under it, and a click opens that point.
import { change, parseChanges, visit } from "../shell/address.js";
import { cellsText, number } from "../math/numbers.js";
import { followCamera } from "./plots.js";

const decoded = new WeakMap();
const wired = new WeakSet();
let hovered = null;
let pressed = null;
let isTouching = false;

// By graph id: read(point) gives {text, link, choose}, and leave() is told when pointing ends.
export const readers = {};

function open(link) {
  if (link.startsWith("?")) change(parseChanges(link));
  else visit(link);
}

function readTable(meta, index, id) {
  if (!decoded.has(meta)) {
    const bytes = Uint8Array.from(atob(meta.tables), (letter) => letter.charCodeAt(0));
    decoded.set(meta, new Float32Array(bytes.buffer));
  }
  const [a, b, c, d, value] = decoded.get(meta).subarray(5 * index, 5 * index + 5);
  if (!(a >= 0)) return null;
  // A section's tables are proportions, which rounding would move off the section.
  const cells = [a, b, c, d].map((cell) => +cell.toPrecision(4));
  // As a count, 1.234 could mean 1234.
  const written = cells.map((cell) => String(cell).replace(/\.\d{3}$/, "$&0"));
  const opens = document.getElementById(`${id}-opens`).dataset.link;
  const text = `${cellsText(cells, 4)}: ${number(value, 3)}.`;
  return { text, link: opens.replace(/\{(\d)\}/g, (_, place) => written[place]) };
}

function read(point, id) {
  const { meta } = point.data;
  if (readers[id]) return readers[id].read(point);
  if (meta.targets) {
    const [text, link] = meta.targets[point.pointNumber];
    return { text, link };
  }
  const [row, column] = meta.width ? point.pointNumber : [0, point.pointNumber];
  return readTable(meta, row * (meta.width ?? 0) + column, id);
}

function describe(id, found) {
  const link = Object.assign(document.createElement("button"), { textContent: "Open" });
  link.onclick = () => open(found.link);
  document.querySelector(`#${id}-legend .readout`)?.replaceChildren(found.text, " ", link);
}

// Plotly's own events are not DOM events, so each plot is wired when it is first pointed at.
function wire({ target }) {
  const plot = target.closest(".js-plotly-plot");
  if (!plot?.on || wired.has(plot)) return;
  wired.add(plot);
  const { id } = plot.parentElement;
  const point = ({ points: [first] }) => {
    hovered = first?.data.meta ? read(first, id) : null;
    if (hovered) describe(id, hovered);
  };
  plot.on("plotly_hover", point);
  // A finger cannot hover, so its tap only describes the point, with a button to open it.
  plot.on("plotly_click", (event) => {
    if (!isTouching) return;
    point(event);
    hovered?.choose?.();
  });
  plot.on("plotly_unhover", () => {
    hovered = null;
    readers[id]?.leave();
  });
  plot.on("plotly_relayout", followCamera);
}
document.addEventListener("pointerover", wire);
document.addEventListener("pointermove", wire);

// Plotly reports a click at the start of every 3D turn, so clicks are told from drags here.
document.addEventListener("pointerdown", (event) => {
  isTouching = event.pointerType !== "mouse";
  const onPlot = event.target.closest(".js-plotly-plot") && event.button === 0;
  pressed = onPlot ? { x: event.clientX, y: event.clientY, found: hovered } : null;
});
document.addEventListener("pointerup", ({ clientX, clientY }) => {
  if (!pressed || Math.hypot(clientX - pressed.x, clientY - pressed.y) > 4) return;
  const { found } = pressed;
  if (!isTouching && found) found.choose ? found.choose() : open(found.link);
});
document.addEventListener("received", () => {
  hovered = null;
  for (const readout of document.querySelectorAll(".readout")) readout.replaceChildren();
});
