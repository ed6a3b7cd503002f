// When the server goes away, say so, and repeat the request until it is back.

const RETRY_MS = 1500;
const PATIENCE_MS = 4000;
const plainFetch = window.fetch.bind(window);
const LOST =
  "The connection to the server is lost. What you enter is kept, and the page catches up when " +
  "the server is back. Curve and Table still follow you.";

function report(lost) {
  const banner = document.getElementById("connection");
  if (banner.textContent !== (lost ? LOST : "")) banner.textContent = lost ? LOST : "";
}

// A dropped network fails no request, it just never answers. A slow job does not stop healthz.
async function attempt(url, options) {
  const giveUp = new AbortController();
  const watch = setInterval(() => {
    plainFetch("healthz", { signal: AbortSignal.timeout(2 * PATIENCE_MS) }).catch(() =>
      giveUp.abort(),
    );
  }, PATIENCE_MS);
  try {
    const response = await plainFetch(url, { ...options, signal: giveUp.signal });
    await response.clone().arrayBuffer();
    return response.status < 502 ? response : null;
  } catch {
    return null;
  } finally {
    clearInterval(watch);
  }
}

export async function persistentFetch(url, options) {
  for (;;) {
    const response = await attempt(url, options);
    report(!response);
    if (response) return response;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
