// A fighter's sheet in a list, and what the console remembers beside it.

import { portrait } from "../../lib/portrait.js";
import { el } from "../../lib/render.js";
import { labelled, note, textBox } from "../../lib/widgets.js";

/** @import { Child } from "../../lib/render.js" */
/** @import { ConsoleApp } from "./app.js" */

const SHOWN_AT_ONCE = 20;
let sought = "";

/** @param {string} words */
const plain = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * Draws a roster with `view`. A long one is searched instead, though the names in `kept` always show.
 * @param {Api.Sheet[]} sheets
 * @param {(sheets: Api.Sheet[]) => Child} view
 * @param {string[]} [kept]
 */
export function searchable(sheets, view, kept = []) {
  if (sheets.length <= SHOWN_AT_ONCE) return view(sheets);
  const found = sheets.filter(({ name }) => plain(name).includes(plain(sought)));
  const first = found.slice(0, SHOWN_AT_ONCE);
  const box = textBox(sought, (words) => (sought = words), { type: "search" });
  return [
    labelled("Find a fighter", box),
    view(sheets.filter((sheet) => first.includes(sheet) || kept.includes(sheet.name))),
    found.length === 0 && note("Nobody has that in their name."),
    found.length > first.length &&
      note(`The first ${first.length} of ${found.length}. Type a name for the rest.`),
  ];
}

/** @param {Api.Sheet} sheet */
export function sheetLine({ name, dex, siz, hp, handgun, rifle, gun }) {
  const numbers = `DEX ${dex} · SIZ ${siz} · ${hp} hit points`;
  const skills = `Handgun ${handgun} · Rifle ${rifle} · ${gun}`;
  return [portrait(name), el("span", {}, name, el("small", {}, numbers), el("small", {}, skills))];
}

/**
 * A changed sheet must not be hidden by the gun and the wounds that were remembered for the old one.
 * @param {ConsoleApp} app
 * @param {string} name
 */
export function forgetPick(app, name) {
  app.choices.picks = app.choices.picks.filter((pick) => pick.name !== name);
}
