// A wanted poster for each fighter, with their cup and dice below it.

import { healthBar } from "../../lib/audience/parts.js";
import { picker, portrait } from "../../lib/portrait.js";
import { classes, el } from "../../lib/render.js";
import { capital, fit } from "../../lib/words.js";
import { trayView } from "./tray.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

export const NARROW = matchMedia("(max-aspect-ratio: 1/1), (max-height: 450px)");

const LONGEST_TILE = 8;
const SIZES = {
  large: { tiles: 3, letters: 10.5, floor: 0.62 },
  medium: { tiles: 2, letters: 12, floor: 0.75 },
  small: { tiles: 0, letters: 16, floor: 0.75 },
};

/** @typedef {keyof typeof SIZES} PosterSize */

/** @param {ToldDuel | null} told */
export const postersView = (told) =>
  ["left", "right"].map((id, side) => {
    const cards = told?.sides[side] ?? [];
    const size = cards.length > 3 ? "small" : cards.length > 1 || NARROW.matches ? "medium" : "large";
    return el(
      `section.side.${size}`,
      {
        id,
        "aria-label": `Fighters on the ${id}`,
        style: { "--among": cards.length || 1 },
      },
      told && cards.map((card) => fighterView(told, card, size)),
    );
  });

/** @param {ToldDuel} told @param {Api.Card} card @param {PosterSize} size */
function fighterView(told, card, size) {
  const { name, out } = card;
  const won = told.outcome?.winners.includes(name) ?? false;
  const tray = trayView(told, name, size);
  return el(
    "article.fighter",
    {
      key: told.duel.id + name,
      class: classes({ out, won, "has-tray": tray }),
      "aria-label": name,
      style: { "--tilt": `${picker(name)([-1.4, -0.8, 0.7, 1.2])}deg` },
    },
    el(
      ".poster.paper",
      null,
      el("p.wanted", { "aria-hidden": true }, "Wanted", el("small", null, "Dead or alive")),
      el(".likeness", null, portrait(name), harmView(card, won)),
      wordsView(card, size, told.parts.statsOffPoster ?? []),
    ),
    el(".tray", null, tray),
  );
}

/** @param {Api.Card} card */
const isHurt = ({ health, out }) => out || (health !== null && health[0] < health[1]);

/** @param {Api.Card} card @param {PosterSize} size @param {string[]} leftOff */
function wordsView(card, size, leftOff) {
  const { tiles, letters, floor } = SIZES[size];
  const stats = card.stats.filter(({ label }) => !leftOff.includes(label));
  const brief = stats.filter(({ value }) => value.length <= LONGEST_TILE).slice(0, tiles);
  const long = stats.find(({ value }) => value.length > LONGEST_TILE);
  const state = !isHurt(card) && card.state !== "standing" && card.state;
  return el(
    card.health ? ".words.has-health" : ".words",
    null,
    el("h3", { style: { "--fit": fit(card.name, letters, floor) } }, card.name),
    el(
      "p.subtitle",
      null,
      state && [el("b", null, capital(state)), card.subtitle && " · "],
      capital(card.subtitle),
    ),
    healthBar(card),
    brief.length > 0 &&
      el(
        "dl",
        null,
        brief.map(({ label, value }) => el("div", null, el("dt", null, label), el("dd", null, value))),
      ),
    long && el("p.intent", null, capital(long.value)),
  );
}

/** @param {Api.Card} card @param {boolean} won */
function harmView(card, won) {
  const { name, health, state, out } = card;
  const pick = picker(name);
  const lost = health ? Math.min(1, 1 - health[0] / health[1]) : Number(out);
  const holes = Array.from({ length: Math.ceil(lost * 4) }, (_, n) =>
    el("i.hole", {
      style: { left: `${[20, 78, 68, 12][n] + pick([0, 4, 8])}%`, top: `${[84, 44, 88, 46][n]}%` },
    }),
  );
  const word = won ? "Winner" : isHurt(card) && (state === "standing" ? "wounded" : state);
  return [holes, word && el("strong.stamp", { key: word, style: { "--fit": fit(word, 8) } }, word)];
}
