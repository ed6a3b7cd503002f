// @ts-check
// On the site, this answers what the app's scripts ask of the server: dialogs, jobs and exports.
import { preparedFiles, refresh } from "../shell/dialogs.js";
import { escapeHtml } from "../shell/markup.js";
import { manifest, root, unpacked } from "./download.js";
import { svgOf } from "./figure_file.js";
import { follow, takeReplies, want } from "./job_queue.js";
import { pagePython, runtime } from "./python.js";

/** @param {number | null | undefined} share */
const notYet = (share) => new Response(JSON.stringify({ share }), { status: 202 });
/** @type {Set<string>} the requests that were handed to the second Python */
const needSolver = new Set();

/**
 * Python's reply, or the response that says to ask again. What needs a proof becomes a job.
 * @type {(request: { task: string } & Record<string, string>, asker: string) => Promise<any>}
 */
async function askPython(request, asker) {
  const python = pagePython();
  if (python.failure) throw new Error("This needs Python, which is not running here.");
  if (!python.isReady)
    return notYet(runtime.loaded < runtime.total ? runtime.loaded / runtime.total : 0);
  const key = JSON.stringify(request);
  let reply = needSolver.has(key) ? { needsSolver: true } : await python.ask(request);
  if (reply.needsSolver) {
    needSolver.add(key);
    want(asker, { [key]: request });
    const state = await follow(key);
    if (!state.reply) return notYet(state.share);
    reply = state.reply;
    takeReplies(asker);
  }
  if (reply.refusal || reply.stopped) throw new Error(reply.refusal ?? reply.stopped);
  return reply;
}

/** @type {(name: string, url: URL, asker: string) => Promise<Response>} */
async function dialog(name, url, asker) {
  if (name === "share" && !pagePython().isReady) {
    const link = new URL(url.searchParams.get("link") ?? root);
    for (const own of manifest.notShared) link.searchParams.delete(own);
    const html = await unpacked(manifest.dialogs.share);
    return new Response(
      html.replace("THE-LINK", () => escapeHtml(link.href.replaceAll("%2C", ","))),
    );
  }
  if (name !== "share" && name in manifest.dialogs) {
    return new Response(await unpacked(manifest.dialogs[name]));
  }
  const reply = await askPython(
    { task: "dialog", name, choices: url.search.slice(1), root },
    asker,
  );
  return reply instanceof Response ? reply : new Response(reply.html);
}

/** @type {(name: string, url: URL, asker: string) => Promise<Response>} */
async function exported(name, url, asker) {
  const [tab, extension] = name.split(".");
  const request = { task: "export", tab, extension, query: url.search.slice(1), root };
  const reply = await askPython(request, asker);
  if (reply instanceof Response) return reply;
  const content = reply.figures
    ? new Blob([await svgOf(reply.figures)], { type: "image/svg+xml" })
    : new Blob([Uint8Array.from(atob(reply.content), (letter) => letter.charCodeAt(0))]);
  URL.revokeObjectURL(preparedFiles.get(url.href)?.href ?? "");
  preparedFiles.set(url.href, { href: URL.createObjectURL(content), download: reply.name });
  return new Response("");
}

/** @type {(key: string, url: URL) => Promise<Response>} */
async function job(key, url) {
  if (!key) want(url.searchParams.get("asker") ?? "", {});
  const { reply, share } = await follow(key);
  return reply ? new Response("") : notYet(share);
}

/** @type {Record<string, (name: string, url: URL, asker: string) => Promise<Response>>} */
const ROUTES = { dialog, export: exported, jobs: job, healthz: async () => new Response("OK") };

/** The answer, or null if the address is a file's.
 * @type {(address: string, options?: RequestInit) => Promise<Response> | null} */
export function route(address, options) {
  const url = new URL(address, root);
  const [kind, name = ""] = url.pathname.slice(new URL(root).pathname.length).split("/");
  if (!url.href.startsWith(root) || !Object.hasOwn(ROUTES, kind)) return null;
  const asker = new Headers(options?.headers).get("X-Asker") ?? "";
  return ROUTES[kind](name, url, asker).catch(({ message }) => {
    const problem = `<h2 id="dialog-title">Not possible yet</h2>
      <p role="alert" class="problem">${escapeHtml(message)}</p>`;
    return new Response(kind === "dialog" ? problem : message, { status: 400 });
  });
}

document.addEventListener("python-started", () => refresh("share"));
