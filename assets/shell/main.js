// The figure of each plot.
import { page } from "./address.js";
import { curveFigure } from "../tabs/curve/curve.js";
import { dress } from "../plots/plots.js";

export const draw = (id) => dress(id, id === "curve-plot" ? curveFigure() : page.figures[id]);

// A change that needs no server skips Dash too, which takes a fifth off each frame of a drag.
document.addEventListener("redraw", () => {
  const plots = document.querySelectorAll("[id$=-frame]:not([hidden]) .js-plotly-plot");
  for (const plot of plots) Plotly.react(plot, draw(plot.parentElement.id)[0]);
  const hasFigure = page.tab === "curve" || Object.keys(page.figures).length;
  if (hasFigure && !plots.length) document.dispatchEvent(new Event("undrawn"));
});
