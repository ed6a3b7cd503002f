// Bring elements up to date with new HTML, in place, so that focus, scrolling and drags survive.

export function escapeHtml(text) {
  return Object.assign(document.createElement("i"), { textContent: text }).innerHTML;
}

const identity = (node) => `${node.nodeName}#${node.id ?? ""}`;
// An element without an id of its own is known by the first control in it.
const key = (node) => identity(node) + (node.id ? "" : (node.querySelector?.("[name]")?.id ?? ""));

function update(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node.isEqualNode(wanted)) return;
  // Whether details are open is up to the user, until the server changes its mind.
  if (node.nodeName === "DETAILS") {
    if (wanted.open && node.offered === false) node.open = true;
    node.offered = wanted.open;
    wanted.open = node.open;
  }
  for (const { name } of [...node.attributes]) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (!node.hasAttribute("data-slot")) updateChildren(node, wanted);
}

function updateChildren(parent, wantedParent) {
  const wantedNodes = [...wantedParent.childNodes];
  const keys = wantedNodes.map(key);
  let next = parent.firstChild;
  const dropNext = () => {
    const gone = next;
    next = next.nextSibling;
    gone.remove();
  };
  wantedNodes.forEach((wanted, place) => {
    // Text is cheap to replace, so it never makes an element wait.
    const isInTheWay = () => next.nodeType === Node.TEXT_NODE && key(next) !== keys[place];
    while (next && (isInTheWay() || !keys.includes(key(next), place))) dropNext();
    if (next && key(next) === keys[place]) {
      update(next, wanted);
      next = next.nextSibling;
    } else {
      parent.insertBefore(wanted, next);
    }
  });
  while (next) dropNext();
}

export function morph(element, html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const details of element.querySelectorAll("details")) details.offered ??= details.open;
  updateChildren(element, template.content);
}
