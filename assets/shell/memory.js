// @ts-check
// What each tab last showed. It outlives a reload, so that neither pins nor a file are forgotten.
import { CARRIED, page } from "./address.js";

const KEY = `tabs at ${new URL(".", location.href).pathname}`;

/** @type {Record<string, string>} */
const queries = {};
for (const link of document.querySelectorAll("nav a[data-tab]")) {
  queries[link.getAttribute("data-tab") ?? ""] = link.getAttribute("href")?.split("?")[1] ?? "";
}
// A browser may refuse storage, to an embedded page for one. Then only a reload forgets.
try {
  Object.assign(queries, JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
} catch {}
addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(queries));
  } catch {}
});

/** @type {(tab: string) => URLSearchParams} */
export const remembered = (tab) => new URLSearchParams(queries[tab]);

export function remember() {
  const params = new URLSearchParams(page.params);
  for (const name of CARRIED) params.delete(name);
  queries[String(page.tab)] = params.toString();
  if (page.tab !== "table") return;
  const space = remembered("space");
  for (const cell of "abcd") space.set(cell, page.values.get(cell) ?? "");
  queries.space = space.toString();
}

// A link to another tab takes along the parameters that data-remembered names, as they were there.
function completeLinks() {
  for (const link of document.querySelectorAll("a[data-remembered]")) {
    const [tab, query] = (link.getAttribute("href") ?? "").split("?");
    const params = new URLSearchParams(query);
    for (const name of link.getAttribute("data-remembered")?.split(" ") ?? []) {
      const value = remembered(tab).get(name);
      if (value && !params.has(name)) params.set(name, value);
    }
    link.setAttribute("href", `${tab}?${params}`);
  }
}
document.addEventListener("rendered", completeLinks);
