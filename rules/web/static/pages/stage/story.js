// For any game with no race: its latest events, with the working of the last. Between duels, how to play.

import { CUP_ICON, diceRow } from "../../lib/audience/parts.js";
import { die } from "../../lib/die.js";
import { el } from "../../lib/render.js";
import { capital, fit } from "../../lib/words.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { Child } from "../../lib/render.js" */

const MOST_EVENTS = 4;
const MOST_LETTERS = 340;

/** @param {ToldDuel} told */
export function storyView(told) {
  const events = told.race ? [] : told.events.slice(-MOST_EVENTS);
  if (told.outcome && events.at(-1)?.text === told.outcome.text) events.pop();
  while (events.length > 1 && events.map(({ text }) => text).join("").length > MOST_LETTERS) events.shift();
  if (!events.length) return null;
  // A throw with no poster to lie under, such as the solo player's.
  const last = told.throws.at(-1);
  const loose = last && !told.cards.some(({ name }) => name === last.throw.who) && last;
  const { text, why, place, number } = events[events.length - 1];
  return el(
    "section.panel.paper.story",
    { "aria-label": "The story so far" },
    events.slice(0, -1).map((event) => el("p.earlier", null, event.text)),
    el("p.latest", { key: `${place} ${number}`, style: { "--fit": Math.max(0.7, fit(text, 70)) } }, text),
    why.length > 0 && el("p.note", null, why.slice(0, 3).join(" ")),
    told.parts.storyPicture?.(events),
    loose &&
      el(".loose", null, diceRow(loose.throw, loose.value), el("small", null, capital(loose.throw.label))),
  );
}

export function howToPlay() {
  /** @param {string} kind @param {Child} picture @param {string} title @param {string} words */
  const step = (kind, picture, title, words) =>
    el(`li.panel.paper.${kind}`, null, picture, el("h3", null, title), el("p", null, words));
  const roll = el(".dice", null, die({ sides: 10, role: "tens" }, 40), die({ sides: 10, role: "units" }, 7));
  return el(
    "ol.steps",
    null,
    step("rattling", CUP_ICON, "Rattle", "Shake your cup, and stare them down."),
    step("down", CUP_ICON, "Slam", "Draw first, and they must slam too or hold to aim."),
    step("lifted", roll, "Lift", "The dice say who fires first, and who hits."),
  );
}
