// The stage: draws each view, and acts out each beat.

import { $, fill, redraw, setStyle } from "../common/dom.js";
import { Feed } from "../common/feed.js";
import { headline } from "../show/headline.js";
import { banner } from "../show/parts.js";
import { runShow } from "../show/show.js";
import { fit } from "../show/words.js";
import { drawAsks } from "./asks.js";
import { drawCountdown } from "./countdown.js";
import { drawEvidence } from "./evidence.js";
import { drawFacedown } from "./facedown.js";
import { drawFinish } from "./finish.js";
import { drawPosters, NARROW } from "./posters.js";
import { Sound } from "./sound/sound.js";
import { drawStory } from "./story.js";
import { act, drawStreet } from "./street.js";

const embedded = new URLSearchParams(location.search).has("embed");
const feed = new Feed();
const sound = new Sound(feed, embedded);
let captioned = false;

function caption(words) {
  setStyle($("#caption"), { "--fit": Math.max(0.62, fit(words, 92, 0.85)) });
  fill($("#caption"), words);
}

function draw(view) {
  const { heading, stats } = view?.duel.scene ?? { heading: "Slamcup", stats: [] };
  document.body.dataset.phase = view?.outcome ? "over" : (view?.phase ?? "idle");
  const { temperature_c: celsius, temperature_f: fahrenheit } = view?.duel.setup ?? {};
  document.body.classList.toggle("cold", (celsius ?? Infinity) <= 0 || (fahrenheit ?? Infinity) <= 32);
  redraw($("#heading"), heading, String);
  redraw($("#facts"), stats.map(({ label, value }) => `${label}: ${value}`).join("  ·  "), String);
  redraw($("#banner"), headline(view), banner);
  redraw($("#trouble"), feed.state?.fault ?? "", String);
  for (const part of [drawPosters, drawStreet, drawFinish, drawCountdown, drawStory, drawAsks]) part(view);
  drawFacedown(view, feed);
  drawEvidence(view);
  sound.follow(view);
  if (!captioned) caption(view?.events.at(-1)?.text ?? "");
  captioned = true;
}

const drawAgain = runShow(feed, {
  draw,
  onBeat(beat) {
    caption(beat.cue.caption);
    captioned = true;
    sound.perform(beat.cue);
    act(beat);
  },
});

feed.on("online", (online) => {
  captioned = false;
  if (!online) redraw($("#trouble"), "The wire is down. Trying again…", String);
});

feed.on("lobby", async (lobby) => (await import("../walkup/lobby.js")).drawLobby(feed, lobby));

document.body.classList.toggle("embedded", embedded);
NARROW.addEventListener("change", drawAgain);
$("#show-evidence").onclick = () => {
  $("#evidence").showModal();
  drawAgain();
};
$("#full").hidden = !document.fullscreenEnabled;
$("#full").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (embedded || ctrlKey || metaKey || altKey || $("#evidence").open) return;
  const buttons = [...document.querySelectorAll("nav button")];
  buttons.find((button) => button.getAttribute("aria-keyshortcuts") === key)?.click();
});
