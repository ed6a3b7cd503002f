// The curve tab's figure.
import { page } from "../../shell/address.js";
import { number, roundUp } from "../../math/numbers.js";

const PIN_STYLES = [
  ["green", "longdash"],
  ["purple", "dashdot"],
  ["red", "dot"],
  ["sky", "longdashdot"],
  ["muted", "solid"],
  ["ink", "dash"],
];
let top = 0;

export const resetAxis = () => (top = +page.values.get("top"));
export const setting = ({ n, chi2, lift }) =>
  `n = ${number(n)}, χ² = ${number(chi2, 6)}, lift = ${number(lift, 6)}`;

function stretch(curve, low, high) {
  const x = curve.sampleConfidences().filter((at) => low <= at && at <= high);
  return { x, y: x.map((at) => curve.support(at)) };
}

function line(points, name, color, dash = "solid", width = 3) {
  const style = { color: `var(--${color})`, dash, width, simplify: false };
  return { ...points, name, type: "scatter", mode: "lines", line: style, hoverinfo: "skip" };
}

function dot(x, y, symbol, size) {
  const marker = { color: "var(--ink)", symbol, size };
  return { x: [x], y: [y], type: "scatter", mode: "markers", marker, hoverinfo: "skip" };
}

const hoverable = (trace, curve) => ({ ...trace, hoverinfo: "none", meta: { curve } });

// The axis holds still until the curve nearly leaves it, so that one sees the curve move.
function axes(curves, log) {
  const peaks = curves.map((curve) => curve.peak);
  const highest = Math.max(...peaks.map((peak) => peak.support));
  if (peaks.length && (highest > 0.8 * top || highest < 0.1 * top)) {
    top = roundUp(highest * (top && highest > 0.8 * top ? 3 : 1.5));
  }
  // Where a drag has left the axis is part of the view, so the link says it.
  for (const params of [page.params, page.values]) {
    if (log || !peaks.length || top === roundUp(1.5 * highest)) params.delete("top");
    else params.set("top", +top.toPrecision(2));
  }
  const decade = (key) => Math.floor(Math.log10(Math.min(1, ...peaks.map((p) => p[key])) / 20));
  const axis = (text, range) => ({
    title: { text },
    range,
    automargin: false,
    type: log ? "log" : "linear",
  });
  return {
    xaxis: axis("Confidence", log ? [Math.min(decade("confidence"), -3), 0] : [0, 1]),
    yaxis: axis(
      "Support",
      log ? [Math.min(decade("support"), -5), 0] : [0, Math.min(top || 0.1, 1.25)],
    ),
  };
}

function curveTraces(curve) {
  const [low, high] = curve.feasible;
  const { confidence } = curve.peak;
  const border = stretch(curve, low, high);
  const back = [...border.x].reverse();
  const area = {
    x: [...border.x, ...back],
    y: [...border.y, ...back.map((at) => curve.largestSupport(at))],
  };
  const doubtful = curve.reliable
    ? [stretch(curve, low, curve.reliable[0]), stretch(curve, curve.reliable[1], high)]
    : [border];
  const band = {
    x: doubtful.flatMap(({ x }) => [...x, null]),
    y: doubtful.flatMap(({ y }) => [...y, null]),
  };
  const above = line(area, `more evidence (χ² > ${number(curve.chi2)})`, "green", "solid", 0);
  return [
    { ...above, fill: "toself", fillcolor: "var(--wash)" },
    line(band, "expected count ≤ 5", "band", "solid", 13),
    hoverable(line(stretch(curve, low, confidence), "rising side", "blue"), curve),
    hoverable(line(stretch(curve, confidence, high), "trade-off side", "orange", "dash"), curve),
    line(stretch(curve, 0, low), low ? "no table exists" : "", "muted", "dot", 2),
  ];
}

// Text on a marker redraws much faster than an annotation.
function peakTrace({ peak: { confidence, support } }, log, [left, right]) {
  const across = ((log ? Math.log10(confidence) : confidence) - left) / (right - left);
  return {
    ...dot(confidence, support, "circle", 10),
    mode: "markers+text",
    text: `peak: support ${number(support, 3)}<br>at confidence ${number(confidence, 3)}`,
    textposition: `top ${across < 0.2 ? "right" : across > 0.8 ? "left" : "center"}`,
    cliponaxis: false,
  };
}

export function plotCurve(curve, pins, point, log) {
  const layout = axes(curve ? [curve, ...pins] : pins, log);
  // On a phone the list of pins is their legend, by number: six more lines would fill the screen.
  const isPhone = matchMedia("(max-width: 56rem)").matches;
  const data = pins.flatMap((pin, index) => {
    const name = isPhone ? "" : `${index + 1}: ${setting(pin)}`;
    const trace = line(stretch(pin, ...pin.feasible), name, ...PIN_STYLES[index], 2);
    const label = { mode: "text", text: `${index + 1}`, textposition: "bottom center" };
    return [hoverable(trace, pin), { ...dot(pin.peak.confidence, pin.peak.support), ...label }];
  });
  if (curve) data.unshift(...curveTraces(curve));
  if (point !== null)
    data.push({ ...dot(point, curve.support(point), "star", 16), name: "marked point" });
  if (curve) data.push(peakTrace(curve, log, layout.xaxis.range));
  return { data, layout: { ...layout, hoverdistance: -1 } };
}
