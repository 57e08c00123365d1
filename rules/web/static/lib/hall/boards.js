// The leaderboard and the fastest draws, as every page shows them.

import { portrait } from "../portrait.js";
import { el } from "../render.js";
import { counted } from "../words.js";

/** @import { Child } from "../render.js" */

/** @typedef {{ most?: number, named?: (person: Api.Person) => Child }} BoardOptions */

/** @param {string} name */
export const mug = (name) => el("span.mug", { key: name }, portrait(name, "-72 8 144 144"));

/** @param {Api.Person} person */
export const plainName = ({ name }) => el("span.handle", {}, name);

/**
 * @param {string} title
 * @param {Api.Score[]} scores
 * @param {string} empty
 * @param {(score: Api.Score) => Child} figure
 * @param {BoardOptions} options
 */
function board(title, scores, empty, figure, { most, named = plainName }) {
  /** @param {Api.Score} score */
  const line = (score) =>
    el("li", { key: score.who }, mug(score.name), named(score), el("span.tally", {}, figure(score)));
  return el(
    "section.board.paper",
    { "aria-label": title, key: title },
    el("h2", {}, title),
    scores.length ? el("ol.ranked", {}, scores.slice(0, most).map(line)) : el("p.empty", {}, empty),
  );
}

/** @param {string} title @param {Api.Score[]} scores @param {BoardOptions} options */
export const leadersView = (title, scores, options) =>
  board(
    title,
    scores,
    "No duels yet.",
    ({ wins, duels }) => [el("b", {}, counted(wins, "win")), el("small", {}, `in ${counted(duels, "duel")}`)],
    options,
  );

/**
 * Rounded outwards, so that the truth stays between the two numbers.
 * @param {Api.Score} score
 */
const bounds = ({ earliest_ms, latest_ms }) => [
  el("b", {}, `${Math.ceil(latest_ms ?? 0)} ms`),
  el("small", {}, `at best ${Math.floor(earliest_ms ?? 0)}`),
];

/** @type {typeof leadersView} */
export const fastestView = (title, scores, options) =>
  board(title, scores, "The record is yours for the taking.", bounds, options);

/** @type {Record<string, string>} */
const DOING = {
  free: "Free",
  calling: "Calling a match",
  practice: "Practice",
  duel: "Duel",
  busy: "Keeper’s game",
  silent: "Silent",
};

/** @param {Api.TableRow} table */
export const tableActivity = (table) =>
  table.doing === "free" && !table.walk_up ? "Closed" : DOING[table.doing];
