// Pages with controls are drawn whole on every change, then patched into place. Nodes that stay keep their
// focus, their caret and the finger that is on them.

import { el as plainElement } from "../common/dom.js";
import { portrait } from "../common/portrait.js";

const HANDLERS = [
  "onclick",
  "oninput",
  "onchange",
  "onsubmit",
  "onkeydown",
  "onkeyup",
  "oncontextmenu",
  "onpointerdown",
  "onpointerup",
  "onpointercancel",
];

/** As in dom.js, but handlers can be moved to another node. A different `data-key` makes a different node. */
export function el(selector, attributes, ...children) {
  const entries = Object.entries(attributes ?? {});
  const others = entries.filter(([name]) => !HANDLERS.includes(name));
  const node = plainElement(selector, Object.fromEntries(others), ...children);
  for (const [name, handler] of entries.filter(([name]) => HANDLERS.includes(name))) {
    node[name] = (event) => void handler(event); // A handler that returned false would cancel its event.
  }
  return node;
}

/** A name's portrait. It is costly and never changes, so it is drawn only when it first reaches the page. */
export const face = (name) => plainElement("span.face", { "data-key": name });

export function patch(parent, ...children) {
  patchChildren(parent, plainElement("div", {}, ...children));
  for (const frame of parent.querySelectorAll(".face:empty")) frame.append(portrait(frame.dataset.key));
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;

function patchChildren(parent, model) {
  const wanted = [...model.childNodes];
  const spare = [...parent.childNodes];
  const matches = wanted.map((node) => {
    const found = spare.findIndex((old) => identity(old) === identity(node));
    return found < 0 ? null : spare.splice(found, 1)[0];
  });
  for (const old of spare) old.remove();
  wanted.forEach((node, place) => {
    const kept = matches[place] ? patchNode(matches[place], node) : node;
    if (parent.childNodes[place] !== kept) parent.insertBefore(kept, parent.childNodes[place] ?? null);
  });
}

function patchNode(node, model) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return node;
  }
  if (node.classList.contains("face")) return node;
  const { value, checked } = model;
  const own = (name) => name === "style" || (name === "open" && node.nodeName === "DETAILS");
  for (const name of node.getAttributeNames()) {
    if (!own(name) && !model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value: text } of model.attributes) {
    if (!own(name) && node.getAttribute(name) !== text) node.setAttribute(name, text);
  }
  if (node.style.cssText !== model.style.cssText) node.style.cssText = model.style.cssText;
  for (const name of HANDLERS) node[name] = model[name];
  patchChildren(node, model);
  if (node.type === "file") return node;
  if (node.type === "checkbox") node.checked = checked;
  else if (node.nodeName === "SELECT" && node.value !== value) node.value = value;
  else if (node.nodeName === "INPUT" && node !== document.activeElement) node.value = value;
  return node;
}

let draw = () => {};
let due = false;

/** Names the function that draws the page. It runs after every click or edit, and on `refresh()`. */
export function drawWith(drawPage) {
  draw = drawPage;
  document.oninput = document.onsubmit = refresh;
  // A tick box is clicked before it reports its change, and a drawing in between would undo it.
  document.onclick = ({ target }) => void (target.closest("label, input") || refresh());
  refresh();
}

export function refresh() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}
