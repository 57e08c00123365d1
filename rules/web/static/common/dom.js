// Builds pages from text alone: nothing here, or anywhere, parses a string as markup.

const SVG = "http://www.w3.org/2000/svg";

const shown = (child) => child !== null && child !== undefined && child !== false;
const nodes = (children) => children.flat(Infinity).filter(shown);

function make(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag || "div");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (!shown(value)) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(node, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.classList.add(...classes);
  node.append(...nodes(children));
  return node;
}

/** el("button.primary", { onclick, disabled: false, style: { "--hue": 30 } }, "Draw", otherNode) */
export const el = (selector, attributes, ...children) =>
  make((tag) => document.createElement(tag), selector, attributes, children);

export const svg = (selector, attributes, ...children) =>
  make((tag) => document.createElementNS(SVG, tag), selector, attributes, children);

export const $ = (selector, root = document) => root.querySelector(selector);

/** Replaces a node's children. Strings become text; null and false are left out. */
export const fill = (node, ...children) => node.replaceChildren(...nodes(children));

export function setStyle(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(name, value);
}

const drawnFrom = new WeakMap();

/** Refills a node only if `data` differs from last time, so that focus and animations survive. */
export function redraw(node, data, draw) {
  const key = JSON.stringify(data) ?? "";
  if (drawnFrom.get(node) === key) return;
  drawnFrom.set(node, key);
  fill(node, draw(data));
}
