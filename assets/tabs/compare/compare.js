// @ts-check
// The Compare tab's list of tables: editing one, and adding those that other tabs send.
import { change, page, visit } from "../../shell/address.js";

const TYPING_PAUSE = 180;
const OWN = "compared"; // the query that holds the tables which this user chose
let adopting = false;

/** @param {string} text */
const escaped = (text) => text.replaceAll("%", "%25").replaceAll(",", "%2C").replaceAll("_", "%5F");

/** @param {string | null} text  Each table, with the variants that follow it. */
const tablesIn = (text) => (text ? text.split(/,(?=[^,]*_)/) : []);

function ownTables() {
  try {
    return new URLSearchParams(sessionStorage.getItem(OWN) ?? "");
  } catch {
    return new URLSearchParams(); // a framed page may have no storage
  }
}

function adopt() {
  try {
    sessionStorage.setItem(OWN, page.values.toString());
  } catch {}
}

/** @param {HTMLAnchorElement} link */
function withOwnTables(link) {
  const [sent, own] = [new URL(link.href).searchParams, ownTables()];
  if (!own.has("tables")) return link.href;
  const added = tablesIn(sent.get("tables"));
  const tables = [...new Set([...tablesIn(own.get("tables")), ...added])];
  const measures = [own, sent].flatMap((params) => params.get("measures")?.split(",") ?? []);
  const merged = new URLSearchParams({ ...Object.fromEntries(own), ...Object.fromEntries(sent) });
  merged.set("tables", tables.join(","));
  merged.set("measures", [...new Set(measures)].filter(Boolean).join(","));
  merged.set("chosen", String(tables.indexOf(added[0] ?? "") + 1 || 1));
  merged.delete("breaks");
  return `compare?${merged}`;
}

document.addEventListener(
  "click",
  (event) => {
    const link = event.target instanceof Element && event.target.closest("a[data-compare]");
    if (!(link instanceof HTMLAnchorElement)) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    adopting = true;
    visit(withOwnTables(link));
  },
  { capture: true },
);

const editorBoxes = () =>
  /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#table-editor [data-piece]")]);

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.closest("#table-editor")) return;
  const tables = tablesIn(page.params.get("tables") ?? page.values.get("tables"));
  const place = Number(target.closest("[data-place]")?.getAttribute("data-place"));
  const [, ...variants] = (tables[place] ?? "").split(",");
  const typed = Object.fromEntries(editorBoxes().map((box) => [box.dataset.piece, box.value]));
  const pieces = [typed.a, typed.b, typed.c, typed.d, ...(typed.name ? [typed.name] : [])];
  tables[place] = [pieces.map(escaped).join("_"), ...variants].join(",");
  change([["tables", tables.join(",")]], { delay: TYPING_PAUSE });
});

// A preset or a counterexample is only visited. It becomes the user's own when they change it.
let shown = "";
document.addEventListener("arrived", () => {
  if (adopting && page.tab === "compare") adopt();
  adopting = false;
  shown = page.values.get("tables") ?? "";
});
document.addEventListener("received", () => {
  if (page.tab !== "compare") return;
  const tables = page.values.get("tables") ?? "";
  if (tables !== shown || tables === ownTables().get("tables")) adopt();
  shown = tables;
  const own = ownTables();
  const back = Object.assign(document.createElement("a"), {
    href: `compare?${own}`,
    textContent: "Back to your own tables",
  });
  const elsewhere = own.get("tables") && own.get("tables") !== tables;
  document.getElementById("own-tables")?.replaceChildren(elsewhere ? back : "");
});
