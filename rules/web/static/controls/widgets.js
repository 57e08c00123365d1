// Small labelled controls.

import { el } from "./view.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const button = (label, onclick, attributes, kind = "") =>
  el(`button${kind}`, { type: "button", onclick, ...attributes }, label);

export const primary = (label, onclick, attributes) => button(label, onclick, attributes, ".primary");

export const row = (...children) => el("div.row", {}, children);

export const note = (...children) => el("p.note", {}, children);

export const fold = (summary, ...children) =>
  el("details.fold", {}, el("summary", {}, summary), el("div.stack", {}, children));

const caption = (label, hint) => el("span", {}, label, hint && el("small", {}, hint));

export const labelled = (label, control, hint) => el("label.field", {}, caption(label, hint), control);

export function tick(label, checked, set, hint) {
  const box = el("input", { type: "checkbox", checked, oninput: ({ target }) => set(target.checked) });
  return el("label.tick", {}, box, caption(label, hint));
}

/** `options` are [value, label] pairs, and a value may be anything. */
export function menu(options, chosen, set, attributes) {
  const oninput = ({ target }) => set(options[target.selectedIndex][0]);
  const items = options.map(([value, label]) => el("option", { selected: value === chosen }, String(label)));
  return el("select", { oninput, ...attributes }, items);
}

/** A row of big buttons. Those whose value is in `chosen` stay down. */
export function keys(label, options, chosen, set) {
  const short = options.every(([, words]) => String(words).length <= 4);
  return el(
    short ? "div.keys.short" : "div.keys",
    { role: "group", "aria-label": label },
    options.map(([value, words]) =>
      button(words, () => set(value), { "aria-pressed": String(chosen.includes(value)) }),
    ),
  );
}

export const labelledKeys = (label, ...rest) =>
  el("div.stack.tight", {}, caption(label), keys(label, ...rest));

/** An empty box is null. A phone's number pad may have no minus, so it is kept for boxes that need none. */
export function numberBox(value, set, { min, max, whole = true, ...attributes } = {}) {
  const inputmode = min >= 0 && (whole ? "numeric" : "decimal");
  const oninput = ({ target }) => set(target.value === "" ? null : target.valueAsNumber);
  const step = whole ? 1 : "any";
  return el("input", { type: "number", value, min, max, step, inputmode, oninput, ...attributes });
}

export const textBox = (value, set, attributes) =>
  el("input", { type: "text", value, oninput: ({ target }) => set(target.value), ...attributes });

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return el("form.stack", { onsubmit }, children);
}

export const submitButton = (label, attributes) => el("button.primary", attributes, label);

/** What people call a seat: "Phone 2", "Key A", or "Red (pi)". */
export function seatName(id) {
  const [hub, seat] = id.split("/");
  if (hub === "keyboard") return `Key ${seat.toUpperCase()}`;
  return /^phone-\d+$/.test(hub) ? capital(hub.replace("-", " ")) : `${capital(seat)} (${hub})`;
}
