// What the stage, the kiosk and a visitor's phone all say about the queue.

import { secondsLeft } from "../asks/time-left.js";
import { listed } from "../words.js";

/** @import { Feed } from "../feed.js" */

/** @param {string} seat @param {string[]} others */
const cupName = (seat, others) => {
  const [hub, name] = seat.split("/");
  return others.some((other) => other !== seat && other.endsWith(`/${name}`)) ? `${hub} ${name}` : name;
};

/**
 * "the red cup", or "the north cup" where each hub calls its seat the same.
 * @param {string} seat
 * @param {Feed} feed
 */
export function theCup(seat, feed) {
  const real = feed.seats.filter(({ link }) => link !== "touch").map(({ id }) => id);
  return `the ${cupName(seat, real).replace(/ ?\bcup$/, "")} cup`.replace("  ", " ");
}

/** @param {Api.Lobby} lobby */
export function stepsOfPlay({ cups }) {
  return [
    ["Rattle", cups ? "Give your cup a good shake." : "Hold the cup on your phone."],
    ["Wait for the bell", "Jump it, and you fire last."],
    ["Slam", cups ? "Cup down! The first to land gets +5." : "Let go! The first to land gets +5."],
    ["Lift", cups ? "The dice say who hits." : "Tap. The dice say who hits."],
  ];
}

/**
 * Who takes which cup, and what else a called match is waiting for.
 * @param {Api.Lobby} lobby
 * @param {Feed} feed
 */
function matchCall({ match, reserved, until }, feed) {
  const parts = match.flatMap(({ who, name, checked_in: checkedIn }) => {
    if (reserved[who]) return `${name} rattles ${theCup(reserved[who], feed)}.`;
    return checkedIn ? `${name} is here.` : [];
  });
  const cupsForBoth = match.every(({ who }) => reserved[who]);
  const left = until ? `: ${secondsLeft(until, feed)} s` : "";
  return [...parts, `${cupsForBoth ? "Alone? " : ""}Scan the code and check in${left}.`].join("\n");
}

/**
 * The call between duels: a headline, and a line under it.
 * @param {Api.Lobby} lobby
 * @param {Feed} feed
 */
export function lobbyCall(lobby, feed) {
  const { match, next, stranded, free, reserved, until, champion } = lobby;
  if (match.length) return [match.map(({ name }) => name).join(" v "), matchCall(lobby, feed)];
  const rattle =
    free.length > 0 && `pick up ${free.length > 1 ? "a cup" : theCup(free[0], feed)} and rattle it`;
  const takes = next
    .filter(({ who }) => reserved[who])
    .map(({ who, name }) => `${name} takes ${theCup(reserved[who], feed)}`);
  if (next.length > 1)
    return [
      `Next: ${next[0].name} v ${next[1].name}`,
      takes.length ? `${listed(takes)}.` : "Get your phones out.",
    ];
  if (next.length && until) {
    const how = rattle ? `Scan the code, or ${rattle}` : "Scan the code";
    return [
      `Who will face ${next[0].name}?`,
      `${[...takes, how].join(". ")}. The referee steps in after ${secondsLeft(until, feed)} s.`,
    ];
  }
  if (stranded.length)
    return ["The cups are out of order", "Scan the code to play on your phone, or try another table."];
  return [
    champion ? `${champion.name} is champion!` : "Step right up!",
    rattle ? `Scan the code, or just ${rattle}.` : "Scan the code, and find out how fast you are.",
  ];
}
