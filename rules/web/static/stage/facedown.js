// Before the dice: the fighters' eyes in close-up, and the fuse of the choice window.

import { $, el, redraw } from "../common/dom.js";
import { portrait } from "../common/portrait.js";

const MOST_EYES = 6;
let burning;

export function drawFacedown(view, feed) {
  const staring = ["readying", "facedown"].includes(view?.phase) ? (view.race?.throws ?? []) : [];
  redraw(
    $("#eyes"),
    staring.slice(0, MOST_EYES).map(({ who }) => who),
    (names) => names.map((name) => el(".stare", null, portrait(name, "-39 81 78 22"), el("b", null, name))),
  );

  const ends = view?.phase === "window" ? view.duel.window_ends : null;
  redraw($("#fuse"), ends !== null, (lit) => lit && [el(".cord", null, el("i")), el("b", { role: "timer" })]);
  clearInterval(burning);
  if (ends === null) return;
  const burn = () => {
    const left = Math.max(0, ends - feed.now());
    $("#fuse").style.setProperty("--left", Math.min(1, left / view.duel.window_s));
    $("#fuse b").textContent = `${left.toFixed(1)} s`;
  };
  burning = setInterval(burn, 50);
  burn();
}
