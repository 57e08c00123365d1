// A knockout, as a column for each round.

import { el } from "../controls/view.js";
import { face, plainName } from "./boards.js";

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

export const roundName = (rounds, number) => LAST_ROUNDS[rounds.length - 1 - number] ?? `Round ${number + 1}`;

export const isReady = (match) => match.sides.every(Boolean);

export function standing(match) {
  if (match.overruled) return "Organiser’s ruling";
  if (match.winner || !isReady(match)) return "";
  if (match.missed) return "Nobody came";
  return match.table ? `Go to ${match.table}` : "Waiting for a table";
}

function sideView(match, side) {
  if (!side) return el("span.seed.open", {}, match.bye ? "Bye" : "To be decided");
  const fate = !match.winner ? "" : match.winner === side.who ? ".through" : ".beaten";
  return el(
    `span.seed${fate}`,
    {},
    plainName(side),
    fate === ".through" && el("span", { role: "img", "aria-label": "goes through" }, "★"),
  );
}

/** `from` leaves out earlier rounds. With `pick`, each match that has both its players is a button. */
export function bracketView(rounds, { from = 0, pick } = {}) {
  const matchView = (match) => {
    const words = standing(match);
    const parts = [match.sides.map((side) => sideView(match, side)), words && el("span.standing", {}, words)];
    const kind = `.match${match.table && !match.winner && !match.missed ? ".called" : ""}`;
    const card =
      pick && isReady(match)
        ? el(`button${kind}`, { type: "button", onclick: () => pick(match) }, parts)
        : el(`div${kind}`, {}, parts);
    return el("li", {}, card);
  };
  const [final] = rounds.at(-1);
  const champion = final.sides.find((side) => side && side.who === final.winner);
  return el(
    "div.bracket",
    {},
    rounds
      .slice(from)
      .map((matches, number) =>
        el(
          "div.round",
          {},
          el("h3", {}, roundName(rounds, from + number)),
          el("ol", {}, matches.map(matchView)),
        ),
      ),
    champion &&
      el("div.champion", {}, face(champion.name), el("h3", {}, "Champion"), el("b", {}, champion.name)),
  );
}
