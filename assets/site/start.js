// @ts-check
// Start the static site: Plotly, then the app's scripts, then what stands in for Dash and the server.
import { manifest, unpacked } from "./download.js";

/** @type {(url: string, options?: RequestInit) => Promise<Response> | null} */
let route = () => null;
// The app's scripts keep the fetch that they find when they load.
const plainFetch = window.fetch.bind(window);
window.fetch = (url, options) => route(String(url), options) ?? plainFetch(url, options);

async function start() {
  const plotly = new Blob([await unpacked(manifest.plotly)], { type: "text/javascript" });
  await new Promise((onload, onerror) => {
    const script = document.createElement("script");
    document.head.append(
      Object.assign(script, { src: URL.createObjectURL(plotly), onload, onerror }),
    );
  });
  for (const script of manifest.scripts) await import(script);
  ({ route } = await import("./routes.js"));
  await import("./pages.js");
}

start().catch((error) => {
  const status = /** @type {HTMLElement} */ (document.getElementById("python-status"));
  status.textContent = `The site could not start (${error.message}). Reload, or try a newer browser.`;
});
