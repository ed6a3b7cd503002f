// Send a file once, with progress. After that the address holds only its key.
import { change, parseChanges } from "./address.js";
import { escapeHtml, morph } from "./markup.js";

let request = null;

function status(html) {
  const slot = document.getElementById("upload-status");
  if (slot) morph(slot, html);
}

const refuse = (reason) => status(`<p role="alert" class="problem">${escapeHtml(reason)}</p>`);
const progress = (text, attributes = "") =>
  status(`<label class="progress">${text} <progress ${attributes}></progress></label>`);

function upload(file, name) {
  const chooser = document.querySelector("input[type=file]");
  const { limit, tooLarge, also } = chooser.dataset;
  request?.abort();
  chooser.value = "";
  if (file.size > +limit) return refuse(tooLarge);
  request = new XMLHttpRequest();
  request.open("PUT", `upload?name=${encodeURIComponent(name)}`);
  request.upload.onprogress = ({ loaded, total }) =>
    progress("Sending…", `value="${loaded}" max="${total}"`);
  request.onerror = () => refuse("The file did not reach the server. Choose it again.");
  request.onload = () => {
    if (request.status === 413)
      return refuse("The server, or a proxy before it, refused so large a file.");
    if (request.status !== 200) return refuse(request.responseText.slice(0, 300));
    progress("Reading the file…");
    document.addEventListener("received", () => status(""), { once: true });
    change([...parseChanges(also), ["upload", request.responseText]]);
  };
  request.send(file);
}

document.addEventListener("change", ({ target }) => {
  if (target.files?.length) upload(target.files[0], target.files[0].name);
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "read-pasted") {
    upload(new Blob([document.getElementById("pasted").value]), "pasted.txt");
  } else if (target.dataset.forget) {
    fetch(`upload?key=${encodeURIComponent(target.dataset.forget)}`, { method: "DELETE" });
  }
});

document.addEventListener("arrived", () => {
  request?.abort();
  status("");
});
