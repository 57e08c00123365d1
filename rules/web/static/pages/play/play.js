// The page of `slamcup play`: the stage, with two cups on the keyboard under it.

import { askView } from "../../lib/asks/ask.js";
import { commandsTo } from "../../lib/asks/commands.js";
import { openEvidence } from "../../lib/audience/evidence.js";
import { isMuted, toggleMute } from "../../lib/audience/mute.js";
import { currentDialog, dialogHeading, dialogView, openDialog } from "../../lib/dialog.js";
import { BrowserTray } from "../../lib/real-dice/tray.js";
import { liveView, trayAdvice, trayControls } from "../../lib/real-dice/tray-view.js";
import { classes, el, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";
import { cupView, linkWarning, press, release } from "../../lib/seat/cup-view.js";
import { PlayerLink } from "../../lib/seat/player-link.js";
import { button, newTabButton, note, pressShortcut, primary, row, stageFrame } from "../../lib/widgets.js";
import { LEFT, NewGame, RIGHT } from "./new-game.js";
import { Pads } from "./pads.js";

/** @param {PlayerLink} link */
const rematch = ({ duel }) => act(() => request("POST keeper/rematch", { params: { duel: duel?.id } }));

/**
 * By its letter or by its place on the keyboard, so that any layout has the key.
 * @param {KeyboardEvent} event
 * @param {string} letter
 */
const isKey = (event, letter) =>
  event.key.toLowerCase() === letter || event.code === `Key${letter.toUpperCase()}`;

/** @param {PlayerLink} link */
function listenToKeys(link) {
  const { hub } = link;
  /** @param {KeyboardEvent} event */
  const cupFor = (event) => hub.cups.find((cup) => !cup.onPad && isKey(event, cup.seat));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const cup = cupFor(event);
    // The dialog closes only once the duel has begun, and players take hold of their keys before that.
    const early = cup && ["idle", "rattle"].includes(cup.stance);
    if (currentDialog() && !early) return;
    // A key that was already down when the page got the focus reaches us only as a repeat.
    if (cup && (!event.repeat || cup.stance === "rattle")) press(hub, cup, event);
    else if (!cup && !event.repeat) pressShortcut(event.key);
  });
  addEventListener("keyup", (event) => release(hub, cupFor(event), event));
}

/**
 * The keyboard's two players share its camera, a half each.
 * @param {PlayerLink} link
 */
function trayOf(link) {
  return new BrowserTray(link.feed, (file, swapped) => {
    const [left, right] = swapped ? [RIGHT, LEFT] : [LEFT, RIGHT];
    return link.displaced ? null : request("POST keeper/tray", { params: { left, right }, file });
  });
}

/** @param {BrowserTray} tray */
const openCamera = (tray) =>
  openDialog("Camera", () => el("div.stack.whole", {}, liveView(tray), trayAdvice(tray), trayControls(tray)));

/** @param {PlayerLink} link @param {NewGame} newGame @param {BrowserTray} tray */
function playView(link, newGame, tray) {
  const [left, right] = link.hub.cups.map(
    (cup) => link.playerAt(cup.seat) && cupView(link, cup, cup.seat.toUpperCase()),
  );
  const { feed } = link;
  const send = commandsTo("POST keeper/command", feed);
  const ours = link.prompts.filter((asking) => !asking.seat || asking.seat.startsWith("keyboard/"));
  const prompts = ours.map((asking) =>
    askView(asking, send, { feed, keeper: true, photo: "POST keeper/photo", tray }),
  );
  const realDice = link.duel?.players.some(
    ({ seat, dice }) => dice === "typed" && seat?.startsWith("keyboard/"),
  );
  const camera =
    (tray.stream || realDice) &&
    button(liveView(tray) ?? "Use a webcam", () => (tray.stream ? openCamera(tray) : tray.start()), {
      key: "camera",
      class: classes({ camera: true, on: tray.stream }),
      "aria-label": tray.stream ? "Camera" : undefined,
    });
  const between = el(
    "div.between",
    {},
    row(
      link.duel?.outcome &&
        primary(["Rematch ", el("kbd", {}, "R")], () => rematch(link), { "aria-keyshortcuts": "r" }),
      button("New game", () => newGame.open(), { key: "new" }),
    ),
    row(
      button(isMuted() ? "Unmute" : "Mute", toggleMute, { "aria-keyshortcuts": "m" }),
      button("Evidence", () => openEvidence(feed), { "aria-keyshortcuts": "e" }),
      newTabButton("keeper", "Console"),
    ),
  );
  return [
    el(
      "main",
      // Real dice keep their column between throws, so that the stage holds still.
      { class: classes({ "with-pads": camera || prompts.length }) },
      el("h1.unseen", {}, "Slamcup"),
      stageFrame("?embed"),
      el(
        "div.stack",
        { id: "prompts" },
        prompts.length ? prompts : realDice && note("Your dice go here, once you have drawn."),
        camera,
      ),
      el(
        "div.stack",
        { id: "advice" },
        linkWarning(link),
        !currentDialog() && [complaintView(), !ours.some(({ picture }) => picture) && trayAdvice(tray)],
      ),
      el("div", { id: "cups" }, left, between, right),
    ),
    dialogView((dialog) => [el("header", {}, dialogHeading(dialog)), complaintView(), dialog.body()]),
  ];
}

const link = new PlayerLink("play/socket", "keyboard", ["a", "l"]);
const loaded = await act(() =>
  Promise.all([request("GET keeper/campaign"), request("GET keeper/invitation")]),
);
if (loaded) {
  const tray = trayOf(link);
  const newGame = new NewGame(...loaded, link.feed, tray, new Pads(link));
  listenToKeys(link);
  showPage(() => playView(link, newGame, tray));
} else showPage(complaintView);
