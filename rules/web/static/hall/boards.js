// The leaderboard and the fastest draws, as every page shows them.

import { portrait } from "../common/portrait.js";
import { el } from "../controls/view.js";

export const face = (name) => el("span.mug", { "data-key": name }, portrait(name, "-72 8 144 144"));

export const plainName = ({ name }) => el("span.handle", {}, name);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function board(title, scores, empty, figure, { most, named = plainName }) {
  const line = (score) =>
    el("li", { "data-key": score.who }, face(score.name), named(score), el("span.tally", {}, figure(score)));
  return el(
    "section.board.paper",
    { "aria-label": title, "data-key": title },
    el("h2", {}, title),
    scores.length ? el("ol.ranked", {}, scores.slice(0, most).map(line)) : el("p.empty", {}, empty),
  );
}

export const leadersView = (title, scores, options) =>
  board(
    title,
    scores,
    "No duels yet.",
    ({ wins, duels }) => [el("b", {}, counted(wins, "win")), el("small", {}, `in ${counted(duels, "duel")}`)],
    options,
  );

/** Rounded outwards, so that the truth stays between the two numbers. */
const bounds = ({ earliest_ms, latest_ms }) => [
  el("b", {}, `${Math.ceil(latest_ms)} ms`),
  el("small", {}, `at best ${Math.floor(earliest_ms)}`),
];

export const fastestView = (title, scores, options) =>
  board(title, scores, "The record is yours for the taking.", bounds, options);

const DOING = {
  free: "Free",
  calling: "Calling a match",
  practice: "Practice",
  duel: "Duel",
  busy: "Keeper’s game",
  silent: "Silent",
};

export const doing = (table) => (table.doing === "free" && !table.walk_up ? "Closed" : DOING[table.doing]);
