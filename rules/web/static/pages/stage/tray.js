// What lies before a fighter: their cup while it matters, and then their dice as the camera saw them.

import { spoken, throwsIn } from "../../lib/asks/answers.js";
import { CUP_ICON, diceRow } from "../../lib/audience/parts.js";
import { holders } from "../../lib/audience/told-duel.js";
import { el } from "../../lib/render.js";
import { pictureUrl } from "../../lib/request.js";
import { capital } from "../../lib/words.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { Child } from "../../lib/render.js" */
/** @import { PosterSize } from "./posters.js" */

/** @type {Partial<Record<Api.Answered["source"], string>>} */
const SOURCES = { referee: "referee’s roll", timeout: "referee’s roll", corrected: "corrected" };

/** @param {ToldDuel} told @param {string} name @param {PosterSize} size */
export function trayView(told, name, size) {
  const doubted = told.asks.find((ask) => ask.by === "confirming" && ask.throw?.who === name);
  if (doubted?.throw) return [thrownView(doubted.throw, null, doubted.picture, "A second look…")];
  const thrown = throwsIn(told.throws, name);
  if (!thrown.length) return cupOf(told, name);
  // The camera's picture stays up through any follow-ups that the referee rolls.
  const [last, seen] = [thrown[thrown.length - 1], thrown.findLast((answer) => answer.picture)];
  const both = seen ? [seen, last] : thrown.slice(-2);
  return (size !== "large" || seen === last ? [seen ?? last] : both).map((answer) => {
    const label = [capital(answer.throw.label), SOURCES[answer.source]].filter(Boolean).join(" · ");
    return thrownView(answer.throw, answer.value, answer.picture, label);
  });
}

/** @param {ToldDuel} told @param {string} name */
function cupOf(told, name) {
  const { phase, race, draw, duel } = told;
  if (!race?.throws.some(({ who }) => who === name) || told.outcome) return null;
  const seat = told.seatOf(name);
  const seated = duel.players.some((player) => player.name === name && player.seat);
  const rattle = seat?.rattling ? "rattling" : "upright";
  if ((draw ?? duel).false_starts.includes(name)) return seatView("down", "False start");
  if (draw?.slammed.includes(name))
    return seatView("down", draw.first === name ? "First!" : draw.first ? "Outdraws" : "Dead heat");
  if (seated && !seat?.online) return seatView("upright.wrong", "Not connected");
  if (phase === "readying" && duel.waiting_on.includes(name)) {
    const lacks = seat?.bound_ms === null ? "setting its clock" : seat?.waiting_for;
    return seatView(`${rattle}.wrong`, "Not ready", lacks && capital(lacks));
  }
  if (phase === "window" && holders(told).includes(name)) return seatView(rattle, "Slam or hold?");
  if (phase === "telling") return seatView(seat?.cup_down ? "down" : rattle, "Holds");
  if (seat?.cup_down) return seatView("down", "Cup down");
  return seatView(rattle, seat?.rattling ? "Rattling" : "Ready", !seated && "Played by the referee");
}

/** @param {string} pose @param {string} says @param {Child} [detail] */
const seatView = (pose, says, detail) =>
  el(
    `.seat.${pose}`,
    { key: pose },
    CUP_ICON,
    el("p", null, el("b", null, says), detail && el("small", null, detail)),
  );

/**
 * @param {Api.Throw} thrown
 * @param {number[] | null} values
 * @param {string | null} picture
 * @param {string} label
 */
function thrownView(thrown, values, picture, label) {
  const roll = values && thrown.dice[0].role === "tens" && spoken(thrown.dice, values);
  return el(
    picture ? ".thrown.seen" : ".thrown",
    { key: `${thrown.key} ${values}` },
    picture && el("img", { src: pictureUrl(picture), alt: "The dice as the camera saw them" }),
    el(roll ? ".faces.has-roll" : ".faces", null, diceRow(thrown, values), roll && el("b.roll", null, roll)),
    el("small", null, label),
  );
}
