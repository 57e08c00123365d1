// A wanted poster for each fighter, with his cup and dice below it.

import { $, el, redraw, setStyle } from "../common/dom.js";
import { picker, portrait } from "../common/portrait.js";
import { health } from "../show/parts.js";
import { capital, fit } from "../show/words.js";
import { redrawEach } from "./keyed.js";
import { tray, trayOf } from "./tray.js";

export const NARROW = matchMedia("(max-aspect-ratio: 1/1)");

const LONGEST_TILE = 8;
const SIZES = {
  large: { tiles: 3, letters: 10.5, floor: 0.62 },
  medium: { tiles: 2, letters: 12, floor: 0.75 },
  small: { tiles: 0, letters: 16, floor: 0.75 },
};

export function drawPosters(view) {
  ["#left", "#right"].forEach((id, n) => {
    const cards = view?.sides[n] ?? [];
    const size = cards.length > 3 ? "small" : cards.length > 1 || NARROW.matches ? "medium" : "large";
    $(id).className = `side ${size}`;
    setStyle($(id), { "--scale": Math.min(1, 7 / (cards.length || 1)) });
    const frames = redrawEach($(id), cards, (card) => view.duel.id + card.name, frame);
    cards.forEach((card, at) => {
      const won = view.outcome?.winners.includes(card.name) ?? false;
      frames[at].classList.toggle("out", card.out);
      frames[at].classList.toggle("won", won);
      redraw($(".words", frames[at]), [card, size], words);
      redraw($(".harm", frames[at]), [card.name, card.health, card.state, card.out, won], harm);
      redraw($(".tray", frames[at]), trayOf(view, card.name, size), tray);
    });
  });
}

function frame({ name }) {
  const tilt = picker(name)([-1.4, -0.8, 0.7, 1.2]);
  return el(
    "article.fighter",
    { "aria-label": name, style: { "--tilt": `${tilt}deg` } },
    el(
      ".poster.paper",
      null,
      el("p.wanted", { "aria-hidden": "true" }, "Wanted", el("small", null, "Dead or alive")),
      el(".likeness", null, portrait(name), el(".harm")),
      el(".words"),
    ),
    el(".tray"),
  );
}

const hurt = (left, out) => out || (left && left[0] < left[1]);

function words([card, size]) {
  const { tiles, letters, floor } = SIZES[size];
  const stats = card.stats.filter(({ label }) => label !== "Total"); // The totals have a panel of their own.
  const brief = stats.filter(({ value }) => value.length <= LONGEST_TILE).slice(0, tiles);
  const long = stats.find(({ value }) => value.length > LONGEST_TILE);
  const state = !hurt(card.health, card.out) && card.state !== "standing" && card.state;
  return [
    el("h3", { style: { "--fit": fit(card.name, letters, floor) } }, card.name),
    el(
      "p.subtitle",
      null,
      state && [el("b", null, capital(state)), card.subtitle && " · "],
      capital(card.subtitle),
    ),
    health(card),
    brief.length > 0 &&
      el(
        "dl",
        null,
        brief.map(({ label, value }) => el("div", null, el("dt", null, label), el("dd", null, value))),
      ),
    long && el("p.intent", null, capital(long.value)),
  ];
}

function harm([name, left, state, out, won]) {
  const pick = picker(name);
  const lost = left ? Math.min(1, 1 - left[0] / left[1]) : Number(out);
  const hole = (_, n) =>
    el("i.hole", {
      style: { left: `${[20, 78, 68, 12][n] + pick([0, 4, 8])}%`, top: `${[84, 44, 88, 46][n]}%` },
    });
  const word = won ? "Winner" : hurt(left, out) && (state === "standing" ? "wounded" : state);
  return [
    Array.from({ length: Math.ceil(lost * 4) }, hole),
    word && el("strong.stamp", { style: { "--fit": fit(word, 8) } }, word),
  ];
}
