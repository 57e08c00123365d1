// The stage: draws the duel as it is told, and acts out each beat.

import { rollsView } from "../../games/rolls/audience.js";
import { openEvidence } from "../../lib/audience/evidence.js";
import { followCallOffs, followDuel } from "../../lib/audience/follow.js";
import { headlineOf } from "../../lib/audience/headline.js";
import { banner } from "../../lib/audience/parts.js";
import { closeDialog, currentDialog, dialogView } from "../../lib/dialog.js";
import { watch } from "../../lib/feed.js";
import { classes, el, redraw, showPage } from "../../lib/render.js";
import { button, pressShortcut } from "../../lib/widgets.js";
import { fit } from "../../lib/words.js";
import { asksView } from "./asks.js";
import { eyesView, fuseView } from "./facedown.js";
import { photoFinish } from "./photo-finish.js";
import { NARROW, postersView } from "./posters.js";
import { Sound } from "./sound/sound.js";
import { howToPlay, storyView } from "./story.js";
import { actOut, streetView } from "./street.js";
import { lobbyView, showsLobby, showsWayIn, wayInView } from "./walk-up.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

const CALLED_OFF_MS = 15_000;

const embedded = new URLSearchParams(location.search).has("embed");
const feed = watch();
const sound = new Sound(feed, embedded);
/** @type {string | null} Null until something is announced on this link. */
let caption = null;

const toldNow = followDuel(feed, (beat, cue) => {
  caption = cue.caption;
  sound.perform(cue);
  actOut(beat);
});

const calledOff = followCallOffs(feed, CALLED_OFF_MS);

const toggleFullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

/** @param {ToldDuel | null} told */
function headerView(told) {
  const [heading, stats] = [told?.heading ?? "Slamcup", told?.duel.scene.stats ?? []];
  return el(
    "header",
    null,
    el("h1", { id: "heading" }, heading),
    el("p", { id: "facts" }, stats.map(({ label, value }) => `${label}: ${value}`).join("  ·  ")),
    wayInView(feed),
    el(
      "nav",
      { "aria-label": "Controls" },
      sound.controls(),
      button("Evidence", () => openEvidence(feed), { "aria-keyshortcuts": "e" }),
      document.fullscreenEnabled && button("Full screen", toggleFullScreen, { "aria-keyshortcuts": "f" }),
    ),
  );
}

/** @param {ToldDuel | null} told */
function centreView(told) {
  const round = told?.lastRound ?? told;
  const reasons = round ? [photoFinish(round), round.parts.besideSlam?.(round)] : [];
  return el(
    "div",
    { id: "centre" },
    el("div", { id: "banner" }, banner(headlineOf(told, calledOff()))),
    told && fuseView(told, feed),
    told && !told.lastRound && eyesView(told),
    reasons.some(Boolean) && el("div", { id: "reasons" }, reasons),
    round?.parts.belowSlam?.(round),
    el("div", { id: "story" }, told ? storyView(told) : howToPlay()),
    told && asksView(told, feed),
  );
}

/** @param {ToldDuel | null} told */
function footerView(told) {
  const trouble = feed.lost && !feed.refusal ? "The wire is down. Trying again…" : feed.fault;
  const off = calledOff() && (feed.latest.lobby?.called_off ?? calledOff());
  const words = off ?? caption ?? told?.events.at(-1)?.text ?? "";
  return el(
    "footer",
    { class: classes({ urgent: trouble || off, "beside-code": showsWayIn(feed) }) },
    el("p", { id: "trouble", role: "alert" }, trouble),
    el(
      "p",
      { id: "caption", "aria-live": "polite", style: { "--fit": Math.max(0.62, fit(words, 92, 0.85)) } },
      words,
    ),
  );
}

showPage(() => {
  const told = toldNow();
  sound.follow(told);
  document.body.dataset.phase = told?.outcome ? "over" : (told?.phase ?? "idle");
  document.body.className = classes({
    embedded,
    cold: told?.parts.isCold?.(told.duel),
    between: showsLobby(feed),
  });
  return [
    headerView(told),
    el("main", null, streetView(told), centreView(told), postersView(told)),
    lobbyView(feed),
    rollsView(feed, { waiting: true }),
    footerView(told),
    dialogView(
      ({ title, body }) => [
        el("div.title", null, el("h2", { id: "dialog-title" }, title), button("Close", closeDialog)),
        body(),
      ],
      { class: "paper" },
    ),
  ];
});

feed.on("online", () => (caption = null));
// At a walk-up table, the last caption may hold a name that has just been hidden.
feed.on("batch", () => !feed.duel && feed.latest.lobby?.open && (caption = ""));
NARROW.addEventListener("change", redraw);
addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
  if (embedded || repeat || ctrlKey || metaKey || altKey || currentDialog()) return;
  pressShortcut(key);
});
