// What the table is waiting for, and from whom.

import { $, el, redraw } from "../common/dom.js";
import { capital, listed } from "../show/words.js";

const MOST_LINES = 3;

export function drawAsks(view) {
  const wanted = new Map();
  for (const ask of view?.asks ?? []) {
    const words = wording(ask, view);
    wanted.set(words, [...(wanted.get(words) ?? []), (ask.throw ?? ask.choice).who ?? "Keeper"]);
  }
  redraw($("#asks"), [...wanted].slice(0, MOST_LINES), (lines) =>
    lines.map(([words, who]) =>
      el("li", null, el("b", null, listed([...new Set(who)])), " ", el("span", null, words)),
    ),
  );
}

function wording({ throw: thrown, choice, by }, view) {
  if (choice) return choice.label;
  if (by === "confirming") return "One die wants a second look";
  const seat = view.seatOf(thrown.who);
  if (by === "cup" && seat?.cup_down && seat.dice !== "spoilt") return "Lift your cup";
  if (by === "cup" && view.race?.throws.some(({ key }) => key === thrown.key))
    return "Slam your cup, and lift it";
  return `${capital(thrown.label)}: ${by === "typing" ? "call out" : "throw"} ${thrown.words}`;
}
