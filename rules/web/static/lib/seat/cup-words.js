// What a cup on the screen tells its player to do.

import { askedIn } from "../asks/answers.js";
import { HURRY_S, lastCall, secondsLeft } from "../asks/time-left.js";
import { headlineOf } from "../audience/headline.js";
import { listed } from "../words.js";

/** @import { Cup } from "./cup.js" */
/** @import { PlayerLink } from "./player-link.js" */

/**
 * A headline, and a line under it. `key` is the letter that works the cup, if one does.
 * @param {PlayerLink} link
 * @param {Cup} cup
 * @param {string} [key]
 */
export function cupWords(link, cup, key) {
  const [duel, player] = [link.gameAt(cup.seat), link.playerAt(cup.seat)];
  if (!duel || !player) return ["No fight yet", "This cup is free."];
  if (duel.outcome || cup.stance === "watching") return onlookerWords(link, duel, player, key);
  const due = duel.asks.find((asking) => asking.throw?.who === player.name);
  const [headline, detail] = playerWords(cup, duel, player, due, key);
  const [offIn, rolledIn] = [lastCall(duel, link.feed), secondsLeft(due?.deadline, link.feed, HURRY_S)];
  if (offIn !== null) return [headline, `Last call. The fight's off in ${offIn} s.`];
  return [headline, rolledIn === null ? detail : `The referee rolls in ${rolledIn} s.`];
}

/**
 * A keyboard's cups leave the tale to the stage above them. A phone may have no stage, so it tells its own.
 * @param {PlayerLink} link
 * @param {Api.Duel} duel
 * @param {Api.Player} player
 * @param {string} [key]
 */
function onlookerWords(link, duel, player, key) {
  const told = link.toldNow();
  if (key)
    return told?.outcome ? ["Holster up", "R for a rematch."] : ["Watch the street", "Here come the shots."];
  if (told?.duel === duel && !told.outcome) {
    const { big, small } = headlineOf(told);
    return [big, small];
  }
  return [duel.outcome?.winners.includes(player.name) ? "You win" : "It's over", duel.outcome?.text];
}

/**
 * @param {Cup} cup
 * @param {Api.Duel} duel
 * @param {Api.Player} player
 * @param {Api.Asking | undefined} due
 * @param {string} [key]
 */
function playerWords(cup, duel, player, due, key) {
  const [hold, tap] = key ? [`Hold ${key}`, `Tap ${key}`] : ["Hold", "Tap"];
  const slam = cup.onPad ? "Slam" : cup.rattling ? "Let go" : tap;
  if (due && due.by !== "cup") return ["Show your dice", `For ${askedIn(due).label}.`];
  if (due && player.tray) return ["Show your dice", `In the tray, for ${askedIn(due).label}.`];
  if (!due && jumped(duel, player.name)) return ["False start!", "You jumped the bell, so you fire last."];
  switch (cup.stance) {
    case "rattle":
      if (cup.onPad) return ["Knock on your pad", "Once your dice are in the cup."];
      return [`${hold} to rattle`, "That puts you in the facedown."];
    case "ready":
      return ["Ready", duel.waiting_on.length ? `Waiting for ${listed(duel.waiting_on)}.` : "Steady now."];
    case "live":
      if (cup.order?.race) return facedownWords(duel, slam);
      return due
        ? [`${slam} to throw`, `For ${askedIn(due).label}.`]
        : ["You're waiting", "Your shot comes last."];
    case "down":
      return [cup.onPad ? "Lift your cup" : `${tap} to lift`, "Your dice are under the cup."];
    default:
      return ["Stand by", "Nothing to do just now."];
  }
}

/**
 * In the race that is running or, failing that, the last one.
 * @param {Api.Duel} duel
 * @param {string} name
 */
function jumped({ asks, answers, false_starts }, name) {
  if (asks.some(({ race }) => race)) return false_starts.includes(name);
  return answers.findLast(({ race }) => race)?.value.false_starts.includes(name);
}

/** @param {Api.Duel} duel @param {string} slam */
function facedownWords(duel, slam) {
  if (duel.phase === "window") return [`${slam} to outdraw!`, "Or keep still, to wait and aim."];
  if (duel.phase === "stalled") return ["Hold on", "The Keeper is ruling on this draw."];
  if (!duel.asks.some((asking) => asking.race?.bell)) return [`${slam} to draw`, "Whenever you dare."];
  return duel.bell_rung ? ["Draw!", `${slam} now!`] : ["Wait for the bell", `Then ${slam.toLowerCase()}.`];
}
