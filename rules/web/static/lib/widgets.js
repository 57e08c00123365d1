// Small labelled controls.

import { el } from "./render.js";
import { TABLE } from "./request.js";
import { deafDuring } from "./stale-taps.js";

/** @import { Child, Props } from "./render.js" */

/**
 * @template T
 * @typedef {(value: T) => unknown} Setter
 */
/**
 * @template T
 * @typedef {[value: T, label: string | number][]} Options
 */

/** @param {Child} label @param {() => unknown} onClick @param {Props<"button">} [props] */
export const button = (label, onClick, props) =>
  el(
    "button",
    { type: "button", onClick: ({ currentTarget }) => deafDuring(currentTarget, onClick()), ...props },
    label,
  );

/** @type {typeof button} */
export const primary = (label, onClick, props) => button(label, onClick, { class: "primary", ...props });

/** Clicks the button whose `aria-keyshortcuts` is this key. @param {string} key */
export const pressShortcut = (key) =>
  [...document.querySelectorAll("button")]
    .find((it) => it.getAttribute("aria-keyshortcuts") === key.toLowerCase())
    ?.click();

/** @param {string} href @param {string} label */
export const newTabButton = (href, label) => el("a.button", { href, target: "_blank" }, label);

/** @param {Iterable<string>} names @returns {Options<string>} Each name once, as its own label. */
export const asOptions = (names) => [...new Set(names)].map((name) => [name, name]);

/** @param {Child[]} children */
export const row = (...children) => el("div.row", {}, children);

/** @param {Child[]} children */
export const note = (...children) => el("p.note", {}, children);

/**
 * Nothing, if there are no words.
 * @param {Child} words
 * @returns {Child}
 */
export const warning = (words) => words && el("p.warning", { role: "alert" }, words);

/** @param {Child} summary @param {Child[]} children */
export const fold = (summary, ...children) =>
  el("details.fold", {}, el("summary", {}, summary), el("div.stack", {}, children));

/** @param {Child} label @param {Child} [hint] */
const caption = (label, hint) => el("span", {}, label, hint && el("small", {}, hint));

/** @param {Child} label @param {ReturnType<typeof el>} control @param {Child} [hint] */
export const labelled = (label, control, hint) =>
  el(`label.field.of-${control.props.type ?? control.type}`, {}, caption(label, hint), control);

/** @param {Child} label @param {boolean} checked @param {Setter<boolean>} set @param {Child} [hint] */
export function tick(label, checked, set, hint) {
  const box = el("input", {
    type: "checkbox",
    checked,
    onInput: ({ currentTarget }) => set(currentTarget.checked),
  });
  return el("label.tick", {}, box, caption(label, hint));
}

/**
 * @template T
 * @param {Options<T>} options
 * @param {T} chosen
 * @param {Setter<T>} set
 * @param {{ "aria-label"?: string }} [props]
 */
export function menu(options, chosen, set, props) {
  const place = Math.max(
    0,
    options.findIndex(([value]) => value === chosen),
  );
  /** @param {HTMLSelectElement | null} node */
  const ref = (node) => {
    if (node && node.selectedIndex !== place) node.selectedIndex = place;
  };
  return el(
    "select",
    { ref, onInput: ({ currentTarget }) => set(options[currentTarget.selectedIndex][0]), ...props },
    options.map(([, label]) => el("option", {}, label)),
  );
}

/**
 * A row of big buttons. Those whose value is in `chosen` stay down.
 * @template T
 * @param {string} label
 * @param {Options<T>} options
 * @param {unknown[]} chosen
 * @param {Setter<T>} set
 */
export function keys(label, options, chosen, set) {
  const short = options.every(([, words]) => String(words).length <= 4);
  return el(
    short ? "div.keys.short" : "div.keys",
    { role: "group", "aria-label": label },
    options.map(([value, words]) =>
      button(words, () => set(value), { "aria-pressed": chosen.includes(value) }),
    ),
  );
}

/** @type {typeof keys} */
export const labelledKeys = (label, ...rest) =>
  el("div.stack.tight", {}, caption(label), keys(label, ...rest));

/**
 * A `ref` that shows `text` in a box unless someone is typing there, since "1.0" must not turn into "1".
 * @param {string} text
 * @returns {(node: HTMLInputElement | null) => void}
 */
export const unlessFocused = (text) => (node) => {
  if (node && node !== document.activeElement) node.value = text;
};

/**
 * An empty box is null. A phone's number pad may have no minus, so it is kept for boxes that need none.
 * @param {number | null | undefined} value
 * @param {Setter<number | null>} set
 * @param {{ min?: number, max?: number, whole?: boolean, required?: boolean, placeholder?: string }} [options]
 */
export function numberBox(value, set, { whole = true, ...props } = {}) {
  const pad = whole ? "numeric" : "decimal";
  return el("input", {
    type: "number",
    ref: unlessFocused(String(value ?? "")),
    step: whole ? 1 : "any",
    inputmode: (props.min ?? -1) >= 0 ? pad : undefined,
    onInput: ({ currentTarget }) => set(currentTarget.value === "" ? null : currentTarget.valueAsNumber),
    ...props,
  });
}

/**
 * @typedef {object} TextBoxProps
 * @property {"search"} [type]
 * @property {number} [maxlength]
 * @property {string} [placeholder]
 * @property {string} [autocomplete]
 * @property {boolean} [required]
 * @property {string} [list]
 */

/**
 * @param {string | null} value
 * @param {Setter<string>} set
 * @param {TextBoxProps} [props]
 */
export function textBox(value, set, props) {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onInput = ({ currentTarget }) => set(currentTarget.value);
  return el("input", /** @type {Props<"input">} */ ({ type: "text", value: value ?? "", onInput, ...props }));
}

/**
 * `submit` must return its request's promise, or a double tap sends it twice.
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  /** @param {SubmitEvent} event */
  const onSubmit = (event) => {
    event.preventDefault();
    deafDuring(event.submitter, submit());
  };
  return el("form.stack", { onSubmit }, children);
}

/** @param {Child} label @param {Props<"button">} [props] */
export const submitButton = (label, props) => el("button.primary", props, label);

/**
 * The stage, inside another page.
 * @param {string} [query]
 */
export const stageFrame = (query = "") =>
  el("iframe", { title: "The stage", allow: "autoplay", src: TABLE + query });
