// For any game with no race: its latest events, with the working of the last. Between duels, how to play.

import { $, el, redraw } from "../common/dom.js";
import { die } from "../common/dice.js";
import { cup, dice } from "../show/parts.js";
import { capital, fit } from "../show/words.js";
import { symbols } from "./symbols.js";

const MOST_EVENTS = 4;
const MOST_LETTERS = 340;

export function drawStory(view) {
  if (!view) return redraw($("#story"), "idle", howToPlay);
  const events = view.race ? [] : view.events.slice(-MOST_EVENTS);
  if (view.outcome && events.at(-1)?.text === view.outcome.text) events.pop();
  while (events.length > 1 && events.map(({ text }) => text).join("").length > MOST_LETTERS) events.shift();
  // A throw with no poster to lie under, such as the solo player's.
  const last = view.throws.at(-1);
  const loose = last && !view.cards.some(({ name }) => name === last.throw.who) && last;
  return redraw($("#story"), events.length > 0 && { events, loose }, (data) => data && story(data));
}

function story({ events, loose }) {
  const { text, why } = events.at(-1);
  return el(
    "section.panel.paper.story",
    { "aria-label": "The story so far" },
    events.slice(0, -1).map((event) => el("p.earlier", null, event.text)),
    el("p.latest", { style: { "--fit": Math.max(0.7, fit(text, 70)) } }, text),
    why.length > 0 && el("p.note", null, why.slice(0, 3).join(" ")),
    symbols(events.findLast(({ kind }) => ["shot", "turn", "attack"].includes(kind))?.data),
    loose &&
      el(".loose", null, dice(loose.throw, loose.value), el("small", null, capital(loose.throw.label))),
  );
}

function howToPlay() {
  const step = (kind, picture, title, words) =>
    el(`li.panel.paper.${kind}`, null, picture, el("h3", null, title), el("p", null, words));
  const roll = el(".dice", null, die({ sides: 10, role: "tens" }, 40), die({ sides: 10, role: "units" }, 7));
  return el(
    "ol.steps",
    null,
    step("rattling", cup(), "Rattle", "Shake your cup, and stare him down."),
    step("down", cup(), "Slam", "Draw first, and he must slam too or hold to aim."),
    step("lifted", roll, "Lift", "The dice say who fires first, and who hits."),
  );
}
