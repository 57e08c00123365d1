// How every page is drawn. A page is one function from its state to elements, and Preact patches the document
// to match. Nothing here, or anywhere, parses a string as markup.

import { guardingTaps } from "./stale-taps.js";
import { h, options, render } from "./vendor/preact.js";

/** @import { ComponentChildren, JSX, VNode } from "./vendor/preact.js" */
/** @typedef {ComponentChildren} Child Strings and numbers become text. Null, false and "" are left out. */
/** @typedef {keyof JSX.IntrinsicElements} Tag */
/**
 * @template {Tag} T
 * @typedef {JSX.IntrinsicElements[T] & { [data: `data-${string}`]: string | true | undefined }} Props
 */
/** @typedef {Tag | `${Tag | ""}.${string}`} Selector */
/**
 * @template {string} S
 * @typedef {S extends Tag ? S : S extends `${infer T extends Tag}.${string}` ? T : "div"} TagOf
 */

/**
 * `el("button.primary", { onClick, disabled }, "Draw")`. A selector with no tag makes a div. An element keeps
 * its node, focus and animation from one drawing to the next, unless its `key` changes.
 * @template {Selector} S
 * @param {S} selector
 * @param {Props<TagOf<S>> | null} [props]
 * @param {Child[]} children
 * @returns {VNode<{ type?: string }>}
 */
export function el(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const given = /** @type {Record<string, unknown>} */ (props ?? {});
  const names = [...classes, given.class].filter(Boolean).join(" ");
  const all = { ...given, ...(names && { class: names }) };
  return /** @type {VNode} */ (h(tag || "div", all, ...children.map(withoutBlanks)));
}

/**
 * Preact writes an empty string again at every drawing, and the browser then repaints all that is around it.
 * @param {Child} child
 * @returns {Child}
 */
const withoutBlanks = (child) =>
  Array.isArray(child) ? child.map(withoutBlanks) : child === "" ? null : child;

/**
 * For a large drawing that never changes. Keep what this gives: Preact skips a component that it has seen before.
 * @param {Child} drawing
 * @returns {Child}
 */
export const unchanging = (drawing) => h(() => drawing, null);

/**
 * A `class` of the names whose value is truthy.
 * @param {Record<string, unknown>} wanted
 */
export const classes = (wanted) =>
  Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");

/** @type {() => Child} */
let drawPage = () => null;
let due = false;
let timer = 0;
let timerAt = Infinity;

/**
 * Fills the body with `page()`, and again after every handler, request and piece of news.
 * @param {() => Child} page
 */
export function showPage(page) {
  drawPage = page;
  redraw();
}

/** Draws the page once, as soon as the present task ends. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    guardingTaps(() => render(drawPage(), document.body));
  });
}

/**
 * For a view that changes with time alone, such as a countdown. It calls this each time that it is drawn.
 * @param {number} ms
 */
export function redrawWithin(ms) {
  const at = performance.now() + ms;
  if (at >= timerAt) return;
  clearTimeout(timer);
  timerAt = at;
  timer = setTimeout(() => {
    timerAt = Infinity;
    redraw();
  }, ms);
}

export const scrollToTop = () => guardingTaps(() => scrollTo(0, 0));

options.event = (event) => {
  redraw();
  return event;
};
