// The entry point: it hands Dash the app's component and clientside callbacks.
import { page, received, start } from "./address.js";
import "./connection.js";
import "./controls.js";
import { curveFigure } from "./curve.js";
import "./dialogs.js";
import { Markup } from "./markup.js";
import { dress } from "./plots.js";
import "./shell.js";
import "./upload.js";

// Only the browser knows the prefix that a proxy may have added.
const config = document.getElementById("_dash-config");
config.textContent = JSON.stringify({
  ...JSON.parse(config.textContent),
  requests_pathname_prefix: new URL(".", location).pathname,
});

const draw = (_, id) => dress(id, id === "curve-plot" ? curveFigure() : page.figures[id]);

// A change that needs no server skips Dash too, which takes a fifth off each frame of a drag.
document.addEventListener("redraw", () => {
  const plots = document.querySelectorAll("[id$=-frame]:not([hidden]) .js-plotly-plot");
  for (const plot of plots) Plotly.react(plot, draw(null, plot.parentElement.id)[0]);
  if (!plots.length) dash_clientside.set_props("drawn", { data: performance.now() });
});

window.explorer = { Markup };
window.dash_clientside = Object.assign(window.dash_clientside ?? {}, {
  explorer: { received, draw },
});
document.addEventListener("rendered", () => setTimeout(start), { once: true });
