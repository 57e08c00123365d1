// How long the referee will go on waiting, at a table with no Keeper.

import { classes, el, redrawWithin } from "../render.js";

/** @import { Feed } from "../feed.js" */

export const HURRY_S = 10;

/**
 * Whole seconds, or null while it is more than `within` or there is no limit. The page is redrawn as it falls.
 * @param {number | null | undefined} deadline On the referee's clock.
 * @param {Feed} feed
 */
export function secondsLeft(deadline, feed, within = Infinity) {
  if (!deadline) return null;
  const left = Math.max(0, deadline - feed.now());
  if (left > 0) redrawWithin(1000 * (left > within ? left - within : left % 1) + 1);
  return left > within ? null : Math.ceil(left);
}

/** @param {Api.Asking} asking @param {Feed} feed */
export function timeLeftView(asking, feed) {
  const left = secondsLeft(asking.deadline, feed);
  if (left === null) return null;
  return el(
    "p.time-left",
    {
      role: "timer",
      class: classes({ hurry: left <= HURRY_S }),
      style: { "--left": left / (asking.patience_s ?? 1) },
    },
    `The referee ${asking.throw ? "rolls" : "chooses"} in ${left} s`,
  );
}

/**
 * The last few seconds before a facedown that nobody ends is called off. Otherwise null.
 * @param {Api.Duel} duel
 * @param {Feed} feed
 */
export function lastCall({ asks, verdict }, feed) {
  const race = asks.find((asking) => asking.race);
  if (!race || verdict) return null;
  const deadlines = [race.deadline, feed.latest.lobby?.off_at].filter((it) => typeof it === "number");
  return deadlines.length ? secondsLeft(Math.min(...deadlines), feed, HURRY_S) : null;
}
