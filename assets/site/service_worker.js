// @ts-check
// Keep the site for offline use. explorer/site/build.py puts `const SITE = …` before this script.

/** @type {any} */
const worker = self;
const root = worker.registration.scope; // also the cache's name, since sites may share a host
const PATIENCE_MS = 4000;

async function keepFiles() {
  const cache = await caches.open(root);
  const wanted = SITE.files.filter((file) => file !== SITE.onDemand);
  await Promise.all(wanted.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
  // The pages come last, so that a kept page never lacks its files.
  await cache.addAll(SITE.pages.map((page) => new Request(root + page, { cache: "reload" })));
  await worker.skipWaiting();
}

async function dropEarlierBuilds() {
  const cache = await caches.open(root);
  const own = new Set([...SITE.files, ...SITE.pages].map((path) => root + path));
  for (const request of await cache.keys()) {
    if (!own.has(request.url)) await cache.delete(request);
  }
  await worker.clients.claim();
}

/** The network comes first, so that a rebuilt site shows at once. @param {string} address */
async function newestPage(address) {
  const options = {
    cache: /** @type {const} */ ("no-cache"),
    signal: AbortSignal.timeout(PATIENCE_MS),
  };
  const fetched = await fetch(address, options).catch(() => undefined);
  const response = fetched?.ok ? fetched : await (await caches.open(root)).match(address);
  // A browser refuses a page that was redirected on the way.
  return response ? new Response(response.body, response) : fetch(address);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(keepFiles());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropEarlierBuilds());
worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  const path = request.url.slice(root.length).split(/[?#]/)[0];
  const page = path.replace(/index\.html$/, "").replace(/\w$/, "$&/");
  if (request.mode === "navigate" && SITE.pages.includes(page)) {
    event.respondWith(newestPage(root + page));
  } else if (SITE.files.includes(path)) {
    const kept = caches.open(root).then((cache) => cache.match(request, { ignoreVary: true }));
    event.respondWith(kept.then((response) => response ?? fetch(request)));
  }
};
