// A single roll as any page shows it: who, what for, the dice and how it came out.

import { throwsIn } from "../../lib/asks/answers.js";
import { die } from "../../lib/die.js";
import { el } from "../../lib/render.js";
import { button, row } from "../../lib/widgets.js";
import { capital } from "../../lib/words.js";

const MOST_DICE_SHOWN = 10;

/** @param {Api.RollView} roll */
export const titleOf = ({ players, scene }) => `${players[0].name} · ${capital(scene.heading)}`;

/** @param {Api.RollView} roll */
export function waitingWords({ asks: [asking], queued, remark }) {
  if (asking?.by === "confirming") return "A die wants a second look.";
  if (queued && asking?.by === "cup") return "That seat is busy, so this roll waits its turn.";
  return remark ?? `Throw ${asking?.throw?.words}.`;
}

/** The level, and what it cost. @param {Api.Outcome} outcome */
function verdictOf({ data }) {
  const short = data.success === false && ["regular", "hard"].includes(data.level);
  const level = data.level === "regular" ? "success" : data.level;
  return [
    short ? "Not enough" : capital(level ?? data.shot ?? ""),
    data.pushed && "pushed",
    data.luck_spent && `${data.luck_spent} Luck spent`,
    data.sanity_lost && `−${data.sanity_lost} Sanity`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** A pushed roll shows only its second throw. @param {Api.RollView} roll */
function diceView({ answers, outcome }) {
  const throws = throwsIn(answers).filter(({ key }) => !outcome?.data.pushed || key.startsWith("pushed"));
  const dice = throws.flatMap((it) => it.throw.dice.map((one, place) => die(one, it.value[place])));
  return dice.length > 0 && dice.length <= MOST_DICE_SHOWN && el("span.roll-dice", {}, dice);
}

/** @param {Api.RollView} roll @param {Api.Outcome} outcome */
export function resultView(roll, outcome) {
  const { total, success } = outcome.data;
  const numbered = total !== null && !roll.setup.each;
  return el(
    "div.roll-result",
    { "data-success": success === null ? undefined : String(success) },
    diceView(roll),
    numbered && el("b.roll-total", {}, total),
    el("span.roll-verdict", {}, total === null ? outcome.text : verdictOf(outcome)),
  );
}

/**
 * Buttons to push a failure or to spend Luck on it, while it still stands.
 * @param {Api.RollView} roll
 * @param {(body: Sent.Afterwards) => unknown} send
 */
export function afterwardsView({ id, answers }, send) {
  const offer = answers.find(({ choice, value }) => choice?.optional && value.choice === "stand");
  const [, ...options] = offer?.choice?.fields[0].options ?? [];
  return row(options.map(({ value, label }) => button(label, () => send({ roll: id, choice: value }))));
}
