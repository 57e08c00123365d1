// Fighters and their numbers. Any number with working behind it is a button that asks "why?".

import { openDialog } from "../../lib/dialog.js";
import { portrait } from "../../lib/portrait.js";
import { el } from "../../lib/render.js";
import { button } from "../../lib/widgets.js";
import { healthWords } from "../../lib/words.js";

/** @import { Child } from "../../lib/render.js" */

/** @param {string[]} lines */
export const reasons = (lines) =>
  el(
    "ul.reasons",
    {},
    lines.map((line) => el("li", {}, line)),
  );

/** @param {string} title @param {string[]} why */
const explain = (title, why) => () => openDialog(title, () => reasons(why));

/** @param {Api.Stat[]} stats */
export function statsView(stats, whose = "") {
  /** @param {Api.Stat} stat */
  const stat = ({ label, value, why }) => {
    const words = [el("small", {}, label), el("b", {}, value, why.length > 0 && el("i", {}, "why?"))];
    if (!why.length) return el("div.stat", {}, words);
    return button(words, explain(`${whose && `${whose}: `}${label} ${value}`, why), { class: "stat" });
  };
  return stats.length > 0 && el("div.stats", {}, stats.map(stat));
}

/** @param {Pick<Api.Card, "name" | "subtitle"> & Partial<Api.Card>} card @param {Child[]} more */
export function cardView(card, ...more) {
  const { name, subtitle, state, out, health, stats = [] } = card;
  return el(
    "article.card",
    { key: name, "data-out": out || undefined, "aria-label": name },
    el(
      "header.paper",
      {},
      portrait(name),
      el("div", {}, el("h3", {}, name), el("p", {}, subtitle)),
      el("p.health", {}, health && el("b", {}, healthWords(health)), state),
    ),
    el("div.stack", {}, statsView(stats, name), more),
  );
}

/** @param {Api.NumberedEvent[]} events */
export const eventsView = (events) =>
  el(
    "ol.events",
    {},
    events.map(({ kind, text, why }) =>
      el(
        "li",
        { "data-kind": kind },
        el("span", {}, text),
        why.length > 0 && button("why?", explain(text, why), { "aria-label": `Why? ${text}`, class: "why" }),
      ),
    ),
  );
