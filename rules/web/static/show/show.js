// Joins the feed, the pacer and the view, for any page that shows a duel to an audience.

import { Pacer } from "./pacer.js";
import { viewOf } from "./view.js";

/** Calls `draw(view)` on every change, with null between duels, and `onBeat(beat)` as each is told. */
export function runShow(feed, { draw, onBeat }) {
  let view = null;
  const onChange = () => draw((view = viewOf(feed, pacer, view)));
  const pacer = new Pacer(feed, { onBeat, onChange });
  return onChange;
}
