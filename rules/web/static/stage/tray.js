// What lies before a fighter: his cup while it matters, and then his dice as the camera saw them.

import { el } from "../common/dom.js";
import { pictureUrl } from "../common/feed.js";
import { cup, dice, rollOf } from "../show/parts.js";
import { holders } from "../show/view.js";
import { capital } from "../show/words.js";

const SOURCES = { referee: "referee’s roll", timeout: "referee’s roll", corrected: "corrected" };

export function trayOf(view, name, size) {
  const doubted = view.asks.find((ask) => ask.by === "confirming" && ask.throw.who === name);
  if (doubted)
    return { throws: [{ throw: doubted.throw, picture: doubted.picture, note: "A second look…" }] };
  const thrown = view.throws.filter((answer) => answer.throw.who === name);
  if (!thrown.length) return cupOf(view, name);
  // The camera's picture stays up through any follow-ups that the referee rolls.
  const [last, seen] = [thrown.at(-1), thrown.findLast((answer) => answer.picture)];
  if (size !== "large" || seen === last) return { throws: [seen ?? last] };
  return { throws: seen ? [seen, last] : thrown.slice(-2) };
}

function cupOf(view, name) {
  const { phase, race, draw, duel } = view;
  if (!race?.throws.some(({ who }) => who === name) || view.outcome) return null;
  const seat = view.seatOf(name);
  const seated = duel.players.some((player) => player.name === name && player.seat);
  const rattle = seat?.rattling ? "rattling" : "upright";
  if (draw?.false_starts.includes(name)) return { cup: "down", says: "False start" };
  if (draw?.slammed.includes(name)) {
    return { cup: "down", says: draw.first === name ? "First!" : draw.first ? "Outdraws" : "Dead heat" };
  }
  if (seated && !seat?.online) return { cup: "upright", says: "Not connected", wrong: true };
  if (phase === "readying" && duel.waiting_on.includes(name)) {
    const lacks = seat.bound_ms === null ? "setting its clock" : seat.waiting_for;
    return { cup: rattle, says: "Not ready", note: lacks && capital(lacks), wrong: true };
  }
  if (phase === "window" && holders(view).includes(name)) return { cup: rattle, says: "Slam or hold?" };
  if (phase === "telling") return { cup: seat?.cup_down ? "down" : rattle, says: "Holds" };
  const note = seated ? null : "Played by the referee";
  if (seat?.cup_down) return { cup: "down", says: "Cup down" };
  return { cup: rattle, says: seat?.rattling ? "Rattling" : "Ready", note };
}

export function tray(shown) {
  if (!shown) return null;
  if (shown.throws) return shown.throws.map(thrown);
  return el(
    `.seat.${shown.cup}${shown.wrong ? ".wrong" : ""}`,
    null,
    cup(),
    el("p", null, el("b", null, shown.says), shown.note && el("small", null, shown.note)),
  );
}

function thrown(answer) {
  const label = [capital(answer.throw.label), SOURCES[answer.source]].filter(Boolean).join(" · ");
  const roll = answer.value && rollOf(answer);
  return el(
    `.thrown${answer.picture ? ".seen" : ""}`,
    null,
    answer.picture && el("img", { src: pictureUrl(answer.picture), alt: "The dice, seen from below" }),
    el(".faces", null, dice(answer.throw, answer.value), roll ? el("b.roll", null, roll) : null),
    el("small", null, answer.note ?? label),
  );
}
