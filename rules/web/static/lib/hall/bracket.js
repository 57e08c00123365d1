// A knockout, as a column for each round.

import { classes, el } from "../render.js";
import { button } from "../widgets.js";
import { mug, plainName } from "./boards.js";

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @param {Api.MatchRow[][]} rounds @param {number} number */
const roundName = (rounds, number) => LAST_ROUNDS[rounds.length - 1 - number] ?? `Round ${number + 1}`;

/** @param {Api.MatchRow} match */
const isReady = (match) => match.sides.every(Boolean);

/** @param {Api.MatchRow} match */
export function matchStanding(match) {
  if (match.overruled) return "Organiser’s ruling";
  if (match.walkover) return "Walkover";
  if (match.winner || !isReady(match)) return "";
  if (match.missed) return match.unsure ? "See the organiser" : "Nobody came";
  return match.table ? `Go to ${match.table}` : "Waiting for a table";
}

/** @param {Api.MatchRow} match @param {Api.Person | null} side */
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

/**
 * `from` leaves out earlier rounds. With `pick`, each match that has both its players is a button.
 * @param {Api.MatchRow[][]} rounds
 * @param {{ from?: number, pick?: (match: Api.MatchRow) => unknown }} [options]
 */
export function bracketView(rounds, { from = 0, pick } = {}) {
  /** @param {Api.MatchRow} match */
  const matchView = (match) => {
    const words = matchStanding(match);
    const parts = [match.sides.map((side) => sideView(match, side)), words && el("span.standing", {}, words)];
    const look = classes({ match: true, called: match.table && !match.winner && !match.missed });
    const card =
      pick && isReady(match)
        ? button(parts, () => pick(match), { class: look })
        : el("div", { class: look }, parts);
    return el("li", {}, card);
  };
  const [final] = rounds[rounds.length - 1];
  const champion = final.sides.find((side) => side && side.who === final.winner);
  return el(
    rounds[from].length > 4 ? "div.bracket.tall" : "div.bracket",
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
      el("div.champion", {}, mug(champion.name), el("h3", {}, "Champion"), el("b", {}, champion.name)),
  );
}
