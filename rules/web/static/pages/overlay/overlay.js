// A transparent layer for a stream. It shows what has happened, and never what anyone is being asked.

import { rollsView } from "../../games/rolls/audience.js";
import { throwsIn } from "../../lib/asks/answers.js";
import { followDuel } from "../../lib/audience/follow.js";
import { headlineOf } from "../../lib/audience/headline.js";
import { banner, diceRow, healthBar } from "../../lib/audience/parts.js";
import { watch } from "../../lib/feed.js";
import { portrait } from "../../lib/portrait.js";
import { el, showPage } from "../../lib/render.js";
import { fit } from "../../lib/words.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

// The referee's other announcements are prompts and housekeeping.
const CAPTIONED = [
  "start",
  "bell",
  "false_start",
  "first",
  "dead_heat",
  "drawn",
  "disputed",
  "correction",
  "over",
];
const FULL_SIZE_PLATES = 5; // More than this many a side are shrunk to fit.

// OBS before 31 sets its Custom CSS as a style's `innerHTML`. With its "<" escaped, no string can be markup.
Reflect.get(globalThis, "trustedTypes")?.createPolicy("default", {
  createHTML: (/** @type {string} */ css) => css.replaceAll("<", "\\3c "),
});

const feed = watch();
let caption = "";

const toldNow = followDuel(feed, ({ kind, number }, cue) => {
  if (kind === "undo") caption = "";
  else if (CAPTIONED.includes(kind) || feed.duel?.events.some((event) => event.number === number))
    caption = cue.caption;
});

/** @param {ToldDuel} told @param {Api.Card} card */
function plate(told, card) {
  const state = card.state !== "standing" && card.state;
  const thrown = throwsIn(told.throws, card.name).at(-1);
  return el(
    ".plate.paper",
    { key: card.name },
    portrait(card.name),
    el(
      "div",
      null,
      el("h2", { style: { "--fit": fit(card.name, 11, 0.7) } }, card.name),
      healthBar(card),
      state && el("p.state", null, state),
    ),
    thrown && diceRow(thrown.throw, thrown.value),
  );
}

showPage(() => {
  // A stream shows no fault, so a lost link clears the layer. A frozen duel would mislead.
  const told = feed.lost ? null : toldNow();
  const words = told && !["readying", "stalled"].includes(told.phase) && headlineOf(told);
  /** @param {string} id @param {number} side */
  const plates = (id, side) =>
    el(
      "div.plates",
      { id, style: { "--scale": Math.min(1, FULL_SIZE_PLATES / (told?.sides[side].length || 1)) } },
      told?.sides[side].map((card) => plate(told, card)),
    );
  return el(
    "main",
    null,
    el("h1.unseen", null, "Slamcup overlay"),
    el("div", { id: "banner" }, words && words.mood !== "plain" && banner(words)),
    plates("left", 0),
    el("p", { id: "caption" }, told && caption),
    plates("right", 1),
    rollsView(feed, { waiting: false }),
  );
});
