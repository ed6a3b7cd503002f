// @ts-check
// Send a file once, and have it tried. Only a file that can be used changes the address.
import { change, page, parseChanges, visit } from "../../shell/address.js";
import { progressHtml, untilDone } from "../../shell/jobs.js";
import { escapeHtml, morph } from "../../shell/markup.js";

/** @typedef {{ tab: string, parameter: string, resets: string, opens: string,
 *   replacesExample: boolean }} Target */
/** @typedef {{ target: Target, key: string }} Arrival */
/** @typedef {{ key: string, name: string, query: string }} Used */

const STORED = `files ${new URL(".", location.href).pathname}`;
const OFFERS = /** @type {Record<string, string>} */ ({
  rules: "Open it in Rules",
  thresholds: "Open it as transactions in Thresholds",
});

/**
 * What outlives a change of tab, and a reload. A place is a tab's name and a parameter's.
 * `used` is the file that a place had last, and `replaced` the one before it.
 * @type {{ pasted: string, arrivals: Record<string, Arrival>, used: Record<string, Used>,
 *   replaced: Record<string, Used> }}
 */
const kept = {
  pasted: "",
  arrivals: {},
  used: {},
  replaced: {},
  ...JSON.parse(storage()?.getItem(STORED) ?? "{}"),
};
/** @type {Map<string, string>} by place, HTML */
const statuses = new Map();
/** @type {Map<string, AbortController>} by place */
const underWay = new Map();
/** @type {Map<string, string>} by place, the key of a file that is offered to another tab */
const offered = new Map();

// A frame in another site's page may have none.
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

function save() {
  const pasted = kept.pasted.length < 1e6 ? kept.pasted : ""; // more would pass the quota
  storage()?.setItem(STORED, JSON.stringify({ ...kept, pasted }));
}

/** @param {string | undefined} parameter */
const placeOf = (parameter, tab = page.tab) => `${tab} ${parameter}`;
/** @param {string} text */
const alertHtml = (text) => `<p role="alert" class="problem">${escapeHtml(text)}</p>`;
/** @param {string} key */
const fingerprint = (key) => (key.includes("-") ? key.split("-")[0] : null);
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string | undefined} key */
function forget(key) {
  if (!key) return;
  fetch(`upload?key=${encodeURIComponent(key)}`, { method: "DELETE" }).catch(() => null);
  for (const files of [kept.used, kept.replaced]) {
    for (const [place, file] of Object.entries(files)) {
      if (file.key === key) delete files[place];
    }
  }
  save();
}

/** @param {string | undefined} key */
function forgetUnlessUsedElsewhere(key) {
  const links = all("nav a:not([aria-current])").map((link) => link.getAttribute("href"));
  if (key && ![...links, page.params.toString()].join().includes(key)) forget(key);
}

/**
 * Note the file in use, and keep the one before it for one step back.
 * @param {string} place
 * @param {Used} file
 */
function noteInUse(place, file) {
  const [before, older] = [kept.used[place], kept.replaced[place]];
  kept.used[place] = file;
  if (!before || before.key === file.key) return;
  kept.replaced[place] = before;
  forgetUnlessUsedElsewhere(older?.key);
}

/**
 * A file that gave way to another, or to an example, can be taken up again with its settings.
 * @param {string | undefined} parameter
 */
function setAsideHtml(parameter) {
  const place = placeOf(parameter);
  const file = [kept.used[place], kept.replaced[place]].find(
    (own) => own && !page.params.toString().includes(own.key),
  );
  if (!file) return "";
  return `<p class="hint">${escapeHtml(file.name)} is still on the server.
    <button data-restore="${parameter}" value="${escapeHtml(file.query)}">Use it again</button>
    <button data-forget="${file.key}">Delete it</button></p>`;
}

/**
 * Go back to the settings in `query`. The tab's other file, if it has one, stays as it is.
 * @param {string} parameter
 * @param {string} query
 */
function restore(parameter, query) {
  const earlier = new URLSearchParams(query);
  const names = new Set([...page.params.keys(), ...earlier.keys()]);
  const other = parameter === "upload" ? "transactions" : "upload";
  if (page.params.has(other)) names.delete(other);
  setStatus(placeOf(parameter), "");
  change([...names].map((name) => [name, earlier.get(name)]));
}

/** The settings that belonged to a missing file must not pass to the next one.
 * @param {string} parameter */
function goOnWithout(parameter) {
  const inputs = all(`input[type=file][data-parameter="${parameter}"]`);
  change(parseChanges([`${parameter}=`, ...inputs.map(({ dataset }) => dataset.resets)].join("&")));
}

function showStatuses() {
  const slots = all("#missing-file [data-status]");
  for (const slot of all("[data-status]")) {
    const place = placeOf(slot.dataset.status);
    const speaks = !slots.length || slots.includes(slot);
    morph(slot, speaks ? (statuses.get(place) ?? setAsideHtml(slot.dataset.status)) : "");
  }
}

/**
 * @param {string} place
 * @param {string} html
 */
function setStatus(place, html) {
  if (html) statuses.set(place, html);
  else statuses.delete(place);
  showStatuses();
}

/**
 * @param {Blob} file
 * @param {string} name
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<string>} its key
 */
function send(file, name, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `upload?name=${encodeURIComponent(name)}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      const { status, responseText } = request;
      const isOurs = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      if (status === 200) resolve(responseText);
      else if (status === 413) reject("The server, or a proxy before it, refused so large a file.");
      else reject(isOurs ? responseText : "The file did not reach the server. Choose it again.");
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/**
 * @param {HTMLElement} input
 * @returns {Target}
 */
function targetOf({ dataset }) {
  const { parameter = "", resets = "", opens = "" } = dataset;
  const replacesExample = "replacesExample" in dataset;
  return { tab: String(page.tab), parameter, resets, opens, replacesExample };
}

/**
 * @param {Blob} file
 * @param {string} name
 * @param {HTMLElement} input
 */
async function upload(file, name, input) {
  const { parameter, limit, tooLarge } = input.dataset;
  const target = targetOf(input);
  const place = placeOf(parameter);
  const wait = new AbortController();
  underWay.get(place)?.abort();
  underWay.set(place, wait);
  forgetUnlessUsedElsewhere(offered.get(place));
  /** @param {string} verb */
  const progress = (verb) => (/** @type {number | null} */ share) =>
    setStatus(place, progressHtml(`${verb} ${name}`, share, `data-abort="${place}"`));
  let key;
  try {
    if (file.size > Number(limit)) throw tooLarge;
    progress("Sending")(0);
    key = await send(file, name, progress("Sending"), wait.signal);
    progress("Reading")(0);
    const trial = `upload/trial?tab=${target.tab}&${parameter}=${key}`;
    const answer = await untilDone(trial, progress("Reading"), wait.signal);
    if (!answer?.ok) throw await answer?.text();
    const { refusal, other_tab: otherTab } = await answer.json();
    if (!refusal) return await arrive({ target, key });
    if (!otherTab) throw refusal;
    offered.set(place, key);
    const offer = `<button class="primary" data-take="${otherTab}">${OFFERS[otherTab]}</button>`;
    setStatus(place, `${alertHtml(`${name}: ${refusal}`)}<p>${offer}</p>`);
  } catch (reason) {
    forget(key);
    if (!wait.signal.aborted) setStatus(place, alertHtml(`${name}: ${reason}`));
  }
}

/** @param {Arrival} arrival */
function arrive(arrival) {
  const place = placeOf(arrival.target.parameter, /** @type {any} */ (arrival.target.tab));
  forget(kept.arrivals[place]?.key);
  kept.arrivals[place] = arrival;
  statuses.delete(place);
  takeArrivals();
}

// A file may finish while the user is on another tab, and then waits for their return.
function takeArrivals() {
  for (const [place, { target, key }] of Object.entries(kept.arrivals)) {
    if (target.tab !== page.tab) continue;
    delete kept.arrivals[place];
    const earlier = page.params.get(target.parameter) ?? "";
    const isAskedFor = all(`#missing-file [data-status="${target.parameter}"]`).length > 0;
    const isSame = fingerprint(earlier) === fingerprint(key);
    const replaces = earlier || (target.replacesExample && page.params.get("example"));
    const fresh = `${replaces ? target.resets : ""}&${target.opens}`;
    const settings = isSame || isAskedFor ? "" : fresh;
    const example = target.replacesExample ? "&example=" : "";
    change([...parseChanges(settings + example), [target.parameter, key]]);
    const differs =
      "This file differs from the one that the link was made with, and so may the results.";
    const warns = isAskedFor && !isSame && fingerprint(earlier);
    setStatus(place, warns ? `<p role="alert" class="warning">${differs}</p>` : "");
  }
  save();
}

const uploadInput = () => all('input[type=file][data-parameter="upload"]')[0];

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.files?.length) return;
  upload(target.files[0], target.files[0].name, target);
  target.value = "";
});

document.addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault(); // the browser would leave the page to show the file
  const near = /** @type {Element} */ (event.target).closest("section");
  const input = near?.querySelector("input[type=file]") ?? all("input[type=file]")[0];
  if (input instanceof HTMLElement) upload(file, file.name, input);
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLTextAreaElement) || target.id !== "pasted") return;
  kept.pasted = target.value;
  save();
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  const { abort, take } = target.dataset;
  if (target.id === "read-pasted") {
    if (kept.pasted.trim()) upload(new Blob([kept.pasted]), "pasted.txt", uploadInput());
    else setStatus(placeOf("upload"), alertHtml("The box is empty. Paste into it first."));
  } else if (abort) {
    underWay.get(abort)?.abort();
    setStatus(abort, "");
  } else if (take) {
    const slot = /** @type {HTMLElement} */ (target.closest("[data-status]"));
    const place = placeOf(slot.dataset.status);
    const key = String(offered.get(place));
    offered.delete(place);
    setStatus(place, "");
    moving = { tab: take, key };
    all(`nav [data-tab="${take}"]`)[0].click();
  } else if (target.dataset.restore) {
    restore(target.dataset.restore, String(target.getAttribute("value")));
  } else if (target.dataset.without) {
    goOnWithout(target.dataset.without);
  } else if (target.dataset.forget) {
    forget(target.dataset.forget);
    showStatuses();
  }
});

/** @type {{ tab: string, key: string } | null} */
let moving = null;

document.addEventListener("received", () => {
  for (const { dataset } of all("[data-status]")) {
    const { status, key, name = "" } = dataset;
    if (key) noteInUse(placeOf(status), { key, name, query: page.params.toString() });
  }
  if (moving && moving.tab === page.tab) {
    // While Rules lists from transactions, it takes no file of rules.
    if (!uploadInput()) return visit(moving.tab);
    arrive({ target: targetOf(uploadInput()), key: moving.key });
    moving = null;
  }
  takeArrivals();
  showStatuses();
  const box = document.getElementById("pasted");
  if (box instanceof HTMLTextAreaElement && box.value !== kept.pasted) {
    box.value = kept.pasted;
    box.closest("details")?.setAttribute("open", "");
  }
});
