// @ts-check
// Plotly rebuilds a whole 3D scene for any change of data. When only the tetrahedron's colours and
// dots differ, this writes them straight into the scene. It is the only script that reaches into
// Plotly's WebGL objects, and it leaves the work to Plotly if they are not as expected.

// Plotly otherwise draws 3D at twice the width and height, even where the screen cannot show that.
Plotly.setPlotConfig({ plotGlPixelRatio: Math.min(Math.max(devicePixelRatio, 1), 2) });

/** @param {{ bdata: string }} array */
function floats({ bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}

/** @param {any} trace */
const isDots = (trace) => trace.mode === "markers";

/** @type {(before: any, after: any, keys: Iterable<string>) => boolean} */
const sameArrays = (before, after, keys) =>
  [...keys].every((key) => before[key]?.bdata === after[key]?.bdata);

/** @type {(before: any, after: any) => boolean} */
const sameShape = (before, after) =>
  before.type === after.type &&
  before.color === after.color &&
  before.marker?.color === after.marker?.color &&
  (isDots(after) || sameArrays(before, after, "xyzijk"));

/** @type {(mesh: any, intensity: Float32Array, axis: any) => void} */
function shade(mesh, intensity, { cmin, cmax, colorscale }) {
  const places = new Float32Array(6 * mesh.cells.length);
  let next = 0;
  for (const triangle of mesh.cells) {
    for (let corner = 2; corner >= 0; corner--, next += 2) {
      places[next] = (intensity[triangle[corner]] - cmin) / (cmax - cmin);
    }
  }
  mesh.triangleUVs.update(places);
  const colormap = colorscale.map((/** @type {[number, string]} */ [index, hex]) => ({
    index,
    rgb: [...[1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)), 1],
  }));
  mesh.update({ colormap });
  mesh.dirty = false; // what lies under the pointer has not changed
}

/** @type {(plot: any, figure: any) => boolean} */
function recoloured(plot, { data, layout }) {
  const scene = plot._fullLayout?.scene?._scene;
  const setting = layout?.meta?.setting;
  if (!setting || !scene?.glplot || setting !== plot.layout.meta?.setting) return false;
  if (data.length !== plot.data.length) return false;
  for (const [place, trace] of data.entries()) {
    const drawn = scene.traces[plot._fullData[place].uid];
    if (!drawn || !sameShape(plot.data[place], trace)) return false;
    if (trace.intensity && !drawn.mesh?.triangleUVs) return false;
  }
  for (const [place, trace] of data.entries()) {
    const full = plot._fullData[place];
    const drawn = scene.traces[full.uid];
    if (trace.intensity) {
      full.intensity = floats(trace.intensity);
      shade(drawn.mesh, full.intensity, layout.coloraxis);
    } else if (!sameArrays(plot.data[place], trace, "xyz")) {
      const [x, y, z] = [trace.x, trace.y, trace.z].map(floats);
      drawn.update(Object.assign(full, { x, y, z, _length: x.length }));
    }
    full.meta = trace.meta;
    Object.assign(plot.data[place], { meta: undefined, name: undefined }, trace);
  }
  Object.assign(plot.layout, { coloraxis: layout.coloraxis, meta: layout.meta });
  scene.glplot.redraw();
  plot.emit("plotly_afterplot");
  return true;
}

/** The solid is closed, so half of its triangles face away and need not be drawn.
 * @param {any} plot */
function skipBackFaces(plot) {
  for (const { mesh } of Object.values(plot._fullLayout?.scene?._scene?.traces ?? {})) {
    const triangles = mesh?.triangleVAO;
    if (!triangles || Object.hasOwn(triangles, "draw")) continue;
    const { gl } = mesh;
    const draw = triangles.draw.bind(triangles);
    triangles.draw = (/** @type {number[]} */ ...what) => {
      gl.frontFace(gl.CW); // Plotly reverses each triangle
      if (mesh.opacity === 1) gl.enable(gl.CULL_FACE);
      draw(...what);
      gl.disable(gl.CULL_FACE);
    };
  }
  return plot;
}

const react = Plotly.react;
Plotly.react = (/** @type {any} */ plot, /** @type {any} */ figure) => {
  const staysEmpty = plot.data?.length === 0 && figure.data?.length === 0;
  if (staysEmpty || recoloured(plot, figure)) return Promise.resolve(plot);
  return react(plot, figure).then(skipBackFaces);
};
