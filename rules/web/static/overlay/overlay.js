// A transparent layer for a stream. It shows what has happened, and never what anyone is being asked.

import { $, el, fill, redraw } from "../common/dom.js";
import { Feed } from "../common/feed.js";
import { portrait } from "../common/portrait.js";
import { headline } from "../show/headline.js";
import { banner, dice, health } from "../show/parts.js";
import { runShow } from "../show/show.js";
import { fit } from "../show/words.js";

// The referee's other announcements are prompts and housekeeping.
const CALLS = ["start", "bell", "false_start", "first", "dead_heat", "drawn", "correction", "over"];
const MOST_A_SIDE = 4;

const feed = new Feed();

function plate([card, thrown]) {
  const state = card.state !== "standing" && card.state;
  return el(
    ".plate.paper",
    null,
    portrait(card.name),
    el(
      "div",
      null,
      el("h2", { style: { "--fit": fit(card.name, 11, 0.7) } }, card.name),
      health(card),
      state && el("p.state", null, state),
    ),
    thrown && dice(thrown.throw, thrown.value),
  );
}

function draw(view) {
  const words = view && !["readying", "stalled"].includes(view.phase) && headline(view);
  redraw($("#banner"), words && words.mood !== "plain" && words, (shown) => shown && banner(shown));
  ["#left", "#right"].forEach((id, side) => {
    const cards = view?.sides[side].slice(0, MOST_A_SIDE) ?? [];
    const thrown = (name) => view.throws.findLast((answer) => answer.throw.who === name) ?? null;
    redraw(
      $(id),
      cards.map((card) => [card, thrown(card.name)]),
      (plates) => plates.map(plate),
    );
  });
  if (!view) fill($("#caption"));
}

function onBeat({ kind, text, cue }) {
  const told = feed.state.duel?.events.some((event) => event.kind === kind && event.text === text);
  if (told || CALLS.includes(kind)) fill($("#caption"), cue.caption);
  else if (kind === "undo") fill($("#caption"));
}

runShow(feed, { draw, onBeat });
