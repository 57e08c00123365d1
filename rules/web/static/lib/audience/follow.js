// Joins the feed and the pacer, for any page that shows a duel to an audience.

import { redrawWithin } from "../render.js";
import { Pacer } from "./pacer.js";
import { toldDuel } from "./told-duel.js";

/** @import { Feed } from "../feed.js" */
/** @import { Beat } from "./pacer.js" */
/** @import { ToldDuel } from "./told-duel.js" */

/**
 * Calls `onBeat` as each announcement is told. Gives a function for the duel as told, which is null between duels.
 * @param {Feed} feed
 * @param {(beat: Beat, cue: Api.Cue) => void} onBeat
 */
export function followDuel(feed, onBeat) {
  const pacer = new Pacer(feed, onBeat);
  /** @type {ToldDuel | null} */
  let told = null;
  return () => (told = toldDuel(feed, pacer, told));
}

/**
 * Gives a function for why the last fight was called off. That is null once another begins, or `keptMs` is up.
 * @param {Feed} feed
 */
export function followCallOffs(feed, keptMs = Infinity) {
  let [words, until] = ["", 0];
  feed.on("announce", ({ kind, text }) => {
    if (kind === "abandoned") [words, until] = [text, performance.now() + keptMs];
    else if (kind === "start") until = 0;
  });
  return () => {
    const left = until - performance.now();
    if (left <= 0) return null;
    redrawWithin(left);
    return words;
  };
}
