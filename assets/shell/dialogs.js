// The header's dialogs, the export preview, and copying.
import { linkTo, page } from "./address.js";
import { prepare, progressHtml, untilDone } from "./jobs.js";
import { morph } from "./markup.js";

const dialog = document.querySelector("dialog");
const body = document.getElementById("dialog-body");
const choices = new URLSearchParams();
let opened, typingTimer, loading;
let wait = new AbortController();

// The static site writes its files in the browser, and lists them here by their export address.
export const preparedFiles = new Map();
const fileAt = (href) => preparedFiles.get(new URL(href, location).href) ?? { href, download: "" };

// Downloads that start on the page report at the foot of the window, which is always in view.
const pageStatus = Object.assign(document.createElement("div"), { id: "page-downloads" });
document.querySelector("main").append(pageStatus);
document.addEventListener("arrived", () => pageStatus.querySelector(".problem")?.remove());

function stopWaiting() {
  clearTimeout(typingTimer);
  typingTimer = null;
  wait.abort();
  wait = new AbortController();
}

function load() {
  stopWaiting();
  loading = fill();
  return loading;
}

export const refresh = (name) => dialog.open && opened === name && load();

async function fill() {
  const { signal } = wait;
  choices.set("link", linkTo(page.tab ?? "curve", page.params));
  const showProgress = (share) => {
    const slot = body.querySelector("#opening, #file-status");
    if (slot) morph(slot, progressHtml("Preparing the export", share, "data-close"));
  };
  const response = await untilDone(`dialog/${opened}?${choices}`, showProgress, signal);
  const html = await response?.text();
  if (signal.aborted) return false;
  morph(body, html);
  body.querySelector("#file-status [data-close]")?.parentElement.remove();
  for (const control of body.querySelectorAll("[name]")) showServed(control);
  showPreview();
  return true;
}

// Once a control has been used, it no longer follows its markup by itself.
function showServed(control) {
  if (control.type === "checkbox") control.checked = control.defaultChecked;
  else if (control.options) control.value = control.querySelector("[selected]")?.value;
  else if (control !== document.activeElement) control.value = control.defaultValue;
}

async function showPreview() {
  const preview = document.getElementById("preview");
  if (!preview) return;
  const { source } = preview.dataset;
  if (preview.querySelector("img")?.getAttribute("src") === fileAt(source).href) return;
  const own = new AbortController();
  wait.signal.addEventListener("abort", () => own.abort());
  if (!(await prepare(source, "Drawing the preview", preview, own))) return;
  const image = Object.assign(new Image(), { alt: "Preview of the figure", src: fileAt(source).href });
  preview.replaceChildren(image);
}

// The file is written first, so that progress and any refusal show here and not as a broken file.
async function download(link) {
  if (dialog.contains(link)) {
    // What was typed a moment ago belongs in the file.
    await (typingTimer ? load() : loading);
    link = document.getElementById(link.id);
    if (!link) return;
  }
  const slot = document.createElement("div");
  const status = link.closest("#export-downloads, #export-web-page")?.nextElementSibling;
  (status ?? pageStatus).replaceChildren(slot);
  const { href } = link;
  if (await prepare(href, "Writing the file", slot)) {
    Object.assign(document.createElement("a"), fileAt(href)).click();
  }
}

// The clipboard API exists only on https and localhost, and a class uses neither.
async function copy(button) {
  const source = button.previousElementSibling;
  getSelection().selectAllChildren(source);
  const copied = await (
    navigator.clipboard?.writeText(source.textContent) ?? Promise.reject()
  ).then(
    () => true,
    () => document.execCommand("copy"),
  );
  button.textContent = copied ? "Copied" : "Copy";
}

function choose(entries, delay = 0) {
  for (const [name, value] of entries) {
    if (name === "part") for (const own of ["keep_rows", "keep_columns"]) choices.delete(own);
    choices.set(name, value);
  }
  stopWaiting();
  typingTimer = setTimeout(load, delay);
}

// It opens at once, so that it never comes up by itself when a lost server is back.
async function open(name) {
  const fromShare = dialog.open && opened === "share";
  opened = name;
  for (const own of ["part", "keep_rows", "keep_columns"]) choices.delete(own);
  body.innerHTML = '<h2 id="dialog-title">One moment</h2><div id="opening">Loading…</div>';
  if (!dialog.open) dialog.showModal();
  if (!(await load())) return;
  if (name === "share") copy(body.querySelector("[data-copy]"));
  if (fromShare) document.getElementById("download-html")?.focus();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const file = target.closest('a[download][href^="export/"]');
  if (file) {
    event.preventDefault();
    download(file);
  }
  if (target === dialog || target.matches("dialog [data-close]")) dialog.close();
  if (target.matches("[data-copy]")) copy(target);
  if (target.dataset.choose) choose(new URLSearchParams(target.dataset.choose));
  if (target.dataset.dialog) open(target.dataset.dialog);
});

dialog.addEventListener("close", () => dialog.open || stopWaiting());
dialog.addEventListener("input", ({ target: { name, type, value } }) => {
  const ticked = [...body.querySelectorAll(`[name="${name}"]:checked`)].map((box) => box.value);
  choose([[name, type === "checkbox" ? ticked.join() : value]], type === "text" ? 300 : 0);
});
