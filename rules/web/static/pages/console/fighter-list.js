// Fighters in a list, and finding one among many.

import { portrait } from "../../lib/portrait.js";
import { el } from "../../lib/render.js";
import { labelled, note, textBox } from "../../lib/widgets.js";
import { healthWords } from "../../lib/words.js";

/** @import { Child } from "../../lib/render.js" */

const SHOWN_AT_ONCE = 20;

/** @param {string} words */
const plain = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** One screen's box for finding a fighter. */
export class Search {
  #sought = "";

  /**
   * Draws a roster with `view`. A long one is searched instead, though the ids in `kept` always show.
   * @param {Api.Character[]} everyone
   * @param {(some: Api.Character[]) => Child} view
   * @param {string[]} [kept]
   */
  view(everyone, view, kept = []) {
    if (everyone.length <= SHOWN_AT_ONCE) return view(everyone);
    const found = everyone.filter(({ name }) => plain(name).includes(plain(this.#sought)));
    const first = found.slice(0, SHOWN_AT_ONCE);
    const box = textBox(this.#sought, (words) => (this.#sought = words), { type: "search" });
    return [
      labelled("Find a fighter", box),
      view(everyone.filter((it) => first.includes(it) || kept.includes(it.id))),
      found.length === 0 && note("Nobody has that in their name."),
      found.length > first.length &&
        note(`The first ${first.length} of ${found.length}. Type a name for the rest.`),
    ];
  }
}

/**
 * Hit points, as a number over a bar.
 * @param {number} now
 * @param {number} most
 * @param {string} [state]
 */
export function healthView(now, most, state = "standing") {
  const style = { "--share": `${(100 * Math.max(0, now)) / most}%` };
  return el(
    "span.vitality",
    { "data-hurt": now < most || undefined },
    el("b", { style }, healthWords([now, most])),
    state !== "standing" && el("small", {}, state),
  );
}

/** @param {Api.Sheet & { state?: string }} sheet */
export function sheetLine({ name, dex, siz, hp, max_hp, luck, sanity, handgun, rifle, gun, state }) {
  const numbers = Object.entries({ DEX: dex, SIZ: siz, Luck: luck, Sanity: sanity })
    .filter(([, number]) => number !== null)
    .map((pair) => pair.join(" "));
  const skills = `Handgun ${handgun} · Rifle ${rifle} · ${gun}`;
  return [
    portrait(name),
    el("span", {}, name, el("small", {}, numbers.join(" · ")), el("small", {}, skills)),
    healthView(hp, max_hp ?? hp, state),
  ];
}
