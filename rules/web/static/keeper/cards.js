// Fighters and their numbers. Any number with working behind it is a button that asks "why?".

import { el, face } from "../controls/view.js";
import { button } from "../controls/widgets.js";

export const reasons = (lines) =>
  el(
    "ul.reasons",
    {},
    lines.map((line) => el("li", {}, line)),
  );

const explain = (desk, title, why) => () => desk.open(title, () => reasons(why));

export function statsView(desk, stats, whose = "") {
  const stat = ({ label, value, why }) => {
    const words = [el("small", {}, label), el("b", {}, value, why.length > 0 && el("i", {}, "why?"))];
    if (!why.length) return el("div.stat", {}, words);
    return button(words, explain(desk, `${whose && `${whose}: `}${label} ${value}`, why), {}, ".stat");
  };
  return stats.length > 0 && el("div.stats", {}, stats.map(stat));
}

export function cardView(desk, card, ...more) {
  const { name, subtitle, state, out, health, stats = [] } = card;
  return el(
    "article.card",
    { "data-key": name, "data-out": out, "aria-label": name },
    el(
      "header.paper",
      {},
      face(name),
      el("div", {}, el("h3", {}, name), el("p", {}, subtitle)),
      el("p.health", {}, health && el("b", {}, `${health[0]}/${health[1]}`), state),
    ),
    el("div.stack", {}, statsView(desk, stats, name), more),
  );
}

export const eventsView = (desk, events) =>
  el(
    "ol.events",
    {},
    events.map(({ kind, text, why }) =>
      el(
        "li",
        { "data-kind": kind },
        el("span", {}, text),
        why.length > 0 && button("why?", explain(desk, text, why), { "aria-label": `Why? ${text}` }, ".why"),
      ),
    ),
  );
