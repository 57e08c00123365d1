// Before the dice: the fighters' eyes in close-up, and the fuse of the choice window.

import { portrait } from "../../lib/portrait.js";
import { classes, el, redrawWithin } from "../../lib/render.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { Feed } from "../../lib/feed.js" */

const MOST_EYES = 6;
const BURN_EVERY_MS = 50;

/** @param {ToldDuel} told */
export function eyesView({ phase, race }) {
  if (!race || (phase !== "readying" && phase !== "facedown")) return null;
  const stares = race.throws
    .slice(0, MOST_EYES)
    .map(({ who }) => el(".stare", { key: who }, portrait(who ?? "", "-39 81 78 22"), el("b", null, who)));
  return el("div", { id: "eyes", class: classes({ many: stares.length > 2 }), "aria-hidden": true }, stares);
}

/** @param {ToldDuel} told @param {Feed} feed */
export function fuseView({ phase, duel }, feed) {
  if (phase !== "window" || duel.window_ends === null) return null;
  const left = Math.max(0, duel.window_ends - feed.now());
  if (left > 0) redrawWithin(BURN_EVERY_MS);
  return el(
    "div",
    { id: "fuse", style: { "--left": Math.min(1, left / duel.window_s) } },
    el(".cord", null, el("i")),
    el("b", { role: "timer" }, `${left.toFixed(1)} s`),
  );
}
