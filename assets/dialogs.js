// The header's dialogs, the export preview, and copying.
import { linkTo, page } from "./address.js";
import { persistentFetch } from "./connection.js";
import { escapeHtml, morph } from "./markup.js";

const dialog = document.querySelector("dialog");
const body = document.getElementById("dialog-body");
const choices = new URLSearchParams();
let opened, typingTimer;
let latest = 0;

async function load() {
  const turn = ++latest;
  choices.set("link", linkTo(page.tab ?? "curve", page.params));
  const html = await (await persistentFetch(`dialog/${opened}?${choices}`)).text();
  if (turn !== latest) return false;
  morph(body, html);
  showPreview(turn);
  return true;
}

async function showPreview(turn) {
  const preview = document.getElementById("preview");
  if (!preview) return;
  morph(preview, '<p class="hint">Drawing the preview…</p>');
  const response = await fetch(preview.dataset.source).catch(() => null);
  const isImage = response?.headers.get("Content-Type") === "image/png";
  const content = await (isImage ? response.blob() : response?.text());
  if (turn !== latest) return;
  if (isImage) {
    morph(preview, `<img alt="Preview of the figure" src="${URL.createObjectURL(content)}">`);
  } else if (response?.ok) {
    const label = 'tabindex="0" role="group" aria-label="Preview of the LaTeX"';
    morph(preview, `<pre ${label}>${escapeHtml(content)}</pre>`);
  } else {
    const reason = escapeHtml(content ?? "The connection to the server is lost.");
    morph(preview, `<p role="alert" class="problem">${reason}</p>`);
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

document.addEventListener("click", async ({ target }) => {
  if (target === dialog) dialog.close();
  if (target.matches("[data-copy]")) copy(target);
  if (!target.dataset.dialog) return;
  opened = target.dataset.dialog;
  choices.delete("part");
  if (dialog.open) dialog.close();
  body.replaceChildren();
  if (!(await load())) return;
  dialog.showModal();
  if (opened === "share") copy(body.querySelector("[data-copy]"));
});

dialog.addEventListener("input", ({ target }) => {
  choices.set(target.name, target.value);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(load, target.type === "text" ? 300 : 0);
});
