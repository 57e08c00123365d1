// One player's own page: their cup, their fighter and their asks.

import { ownRollsView } from "../../games/rolls/phone.js";
import { spoken, throwsIn } from "../../lib/asks/answers.js";
import { askView } from "../../lib/asks/ask.js";
import { commandsTo } from "../../lib/asks/commands.js";
import { SHOT_RESULTS } from "../../lib/audience/headline.js";
import { die } from "../../lib/die.js";
import { portrait } from "../../lib/portrait.js";
import { BrowserTray } from "../../lib/real-dice/tray.js";
import { liveView, trayAdvice, trayControls } from "../../lib/real-dice/tray-view.js";
import { classes, el, showPage } from "../../lib/render.js";
import { act, complaintView, request, TABLE } from "../../lib/request.js";
import { cupView, linkWarning } from "../../lib/seat/cup-view.js";
import { PlayerLink } from "../../lib/seat/player-link.js";
import { fold, note, primary } from "../../lib/widgets.js";
import { healthWords, seatName } from "../../lib/words.js";

/** @import { ThrowAnswer } from "../../lib/asks/answers.js" */
/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

/** @type {Partial<Record<Api.Answered["source"], string>>} */
const WHO_ROLLED = { referee: "The referee rolled ", timeout: "Time ran out, so the referee rolled " };

/**
 * @param {string} id
 * @param {Api.Card | undefined} card
 * @param {boolean} [queued] Nobody picks a seat at a walk-up table, so its name is left out.
 */
function fighterView(id, card, queued) {
  if (!card)
    return el(
      "header.me",
      {},
      el("div", {}, el("h1", {}, seatName(id)), note("You have a seat. Wait to be called.")),
    );
  const health = card.health && `${healthWords(card.health, " of ")} hit points`;
  return el(
    "header.me.paper",
    {},
    portrait(card.name),
    el(
      "div",
      {},
      el("h1", {}, card.name),
      el("p", {}, [!queued && seatName(id), card.subtitle].filter(Boolean).join(" · ")),
      el("p", {}, el("b", {}, [health, card.state].filter(Boolean).join(", "))),
    ),
  );
}

/**
 * Their last throw, and any that the referee made because time ran out.
 * @param {ThrowAnswer[]} throws
 */
function throwsView(throws) {
  /** @param {ThrowAnswer} answer */
  const line = ({ throw: { key, dice, label }, value, source }) =>
    el(
      "div.thrown",
      { key, class: classes({ late: source === "timeout" }) },
      dice.map((one, place) => die(one, value[place])),
      el("p", {}, WHO_ROLLED[source], el("b", {}, spoken(dice, value)), ` for ${label}`),
    );
  return throws.filter((answer) => answer === throws.at(-1) || answer.source === "timeout").map(line);
}

/**
 * What became of their shots in this round.
 * @param {Api.NumberedEvent[]} round
 * @param {string} name
 */
function shotsView(round, name) {
  const shots = round.filter(({ kind, data }) => kind === "shot" && data.by === name && data.result);
  /** @param {Api.NumberedEvent} shot */
  const line = ({ data: { result, number } }) => {
    const hit = round.find(
      ({ kind, data }) => kind === "damage" && data.by === name && data.number === number,
    );
    return el("li", {}, el("b", {}, SHOT_RESULTS[result]), hit && ` · ${hit.data.damage} damage`);
  };
  const label = shots.length > 1 ? "Your shots" : "Your shot";
  return shots.length > 0 && el("div.shots", {}, label, el("ol", { "aria-label": label }, shots.map(line)));
}

/**
 * A single roll has nothing to wait for. A duel is shown as far as it has been told.
 * @param {Api.Duel} game
 * @param {ToldDuel | null} told
 * @param {string} name
 */
function resultsView(game, told, name) {
  if (!told) return throwsView(throwsIn(game.answers, name));
  const { throws, round } = told.lastRound ?? told;
  return [throwsView(throwsIn(throws, name)), shotsView(round, name)];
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
  const told = duel === link.duel ? link.toldNow() : null;
  const mine = link.prompts.filter((asking) => asking.seat === id);
  const send = commandsTo("POST cup/command", link.feed);
  const card = (told ?? duel?.scene)?.cards.find(({ name }) => name === player?.name);
  const queued = link.feed.latest.lobby?.open;
  const again = player && told?.outcome && !told.duel.keeper && !queued && told.duel.id;
  const rematch = (/** @type {string} */ duel) =>
    act(() => request("POST cup/rematch", { params: { duel } }));
  const news = el(
    "div.stack.news",
    {},
    fighterView(id, card, queued),
    linkWarning(link),
    complaintView(),
    el("p.caption", { role: "status" }, link.caption),
    duel && player && resultsView(duel, told, player.name),
    el("div.stack.tight.camera", {}, cameraView(link, player, tray)),
    again && primary("Rematch", () => rematch(again)),
    ownRollsView(link.feed, id),
  );
  const asks = mine.map((asking) =>
    askView(asking, send, {
      feed: link.feed,
      keeper: false,
      overseen: duel?.keeper,
      photo: "POST cup/photo",
      players: duel?.players,
      tray,
    }),
  );
  const cups = link.hub.cups.map((cup) => cupView(link, cup));
  return el("main", {}, news, mine.length ? el("div.stack.asks", {}, asks) : cups);
}

showPage(() => el("main", {}, el("h1", {}, "Slamcup"), complaintView()));
const mine = await act(() => request("GET cup/seat"));
if (mine) {
  const [hub, name] = mine.seat.split("/");
  const link = new PlayerLink("cup/socket", hub, mine.touch ? [name] : [], `${TABLE}cup/seat`);
  link.feed.on(
    "announce",
    ({ kind }) => ["armed", "bell", "first"].includes(kind) && navigator.vibrate?.(40),
  );
  const tray = new BrowserTray(link.feed, (file) =>
    link.displaced ? null : request("POST cup/tray", { file }),
  );
  showPage(() => seatView(link, mine.seat, tray));
}
