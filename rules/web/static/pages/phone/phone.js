// One player's own page: their cup, their fighter and their asks.

import { throwsIn } from "../../lib/asks/answers.js";
import { askView } from "../../lib/asks/ask.js";
import { spoken } from "../../lib/asks/dice-pad.js";
import { die } from "../../lib/die.js";
import { portrait } from "../../lib/portrait.js";
import { BrowserTray } from "../../lib/real-dice/tray.js";
import { liveView, trayAdvice, trayControls } from "../../lib/real-dice/tray-view.js";
import { el, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";
import { cupView, linkWarning } from "../../lib/seat/cup-view.js";
import { PlayerLink } from "../../lib/seat/player-link.js";
import { fold, note } from "../../lib/widgets.js";
import { seatName } from "../../lib/words.js";

/** @import { SendAnswer } from "../../lib/asks/ask.js" */

/** @type {SendAnswer} */
const send = (body) => act(() => request("POST cup/command", { body }));

/** @param {string} id @param {Api.Card | undefined} card */
function fighterView(id, card) {
  if (!card)
    return el(
      "header.me",
      {},
      el("div", {}, el("h1", {}, seatName(id)), note("You have a seat. Wait to be called.")),
    );
  const health = card.health && `${card.health[0]} of ${card.health[1]} hit points`;
  return el(
    "header.me.paper",
    {},
    portrait(card.name),
    el(
      "div",
      {},
      el("h1", {}, card.name),
      el("p", {}, [seatName(id), card.subtitle].filter(Boolean).join(" · ")),
      el("p", {}, el("b", {}, [health, card.state].filter(Boolean).join(", "))),
    ),
  );
}

/** @param {Api.Duel | null} duel @param {string | undefined} name */
function lastThrowView(duel, name) {
  const last = duel && name && throwsIn(duel.answers, name).at(-1);
  if (!last || duel.asks.some((asking) => asking.race)) return null;
  const { dice, label } = last.throw;
  const shown = dice.map((one, place) => die(one, last.value[place]));
  return el("div.thrown", {}, shown, el("p", {}, el("b", {}, spoken(dice, last.value)), ` for ${label}`));
}

/**
 * This device's camera, or else what the player's hub says of its own.
 * @param {PlayerLink} link
 * @param {Api.Player | undefined} player
 * @param {BrowserTray} tray
 */
function cameraView({ feed }, player, tray) {
  if (tray.stream) return [liveView(tray), trayAdvice(tray), fold("Camera", trayControls(tray))];
  if (player?.dice === "typed") return BrowserTray.possible && [trayAdvice(tray), trayControls(tray)];
  const advice = feed.seats.find(({ id }) => id === (player?.tray ?? player?.seat))?.advice;
  return advice && el("p.advice", { role: "status" }, advice);
}

/** @param {PlayerLink} link @param {string} id @param {BrowserTray} tray */
function seatView(link, id, tray) {
  const duel = link.gameAt(id.split("/")[1]);
  const player = link.playerAt(id.split("/")[1]);
  const name = player?.name;
  const mine = link.prompts.filter((asking) => asking.seat === id);
  return el(
    "main",
    {},
    fighterView(
      id,
      duel?.scene.cards.find((card) => card.name === name),
    ),
    linkWarning(link),
    complaintView(),
    el("p.caption", { role: "status" }, link.caption),
    el("div.stack.tight.camera", {}, cameraView(link, player, tray)),
    mine.map((asking) =>
      askView(asking, send, {
        keeper: false,
        overseen: duel?.keeper,
        photo: "POST cup/photo",
        players: duel?.players,
        tray,
      }),
    ),
    !mine.length && [lastThrowView(duel, name), link.hub.cups.map((cup) => cupView(link, cup))],
  );
}

showPage(() => el("main", {}, el("h1", {}, "Slamcup"), complaintView()));
const mine = await act(() => request("GET cup/seat"));
if (mine) {
  const [hub, name] = mine.seat.split("/");
  const link = new PlayerLink("cup/socket", hub, mine.touch ? [name] : []);
  link.feed.on(
    "announce",
    ({ kind }) => ["armed", "bell", "first"].includes(kind) && navigator.vibrate?.(40),
  );
  const tray = new BrowserTray(link.feed, (file) =>
    link.displaced ? null : request("POST cup/tray", { file }),
  );
  showPage(() => seatView(link, mine.seat, tray));
}
