// The rolls that the referee holds, as the Keeper answers, pushes and corrects them.

import { dicePad } from "../../lib/asks/dice-pad.js";
import { actAndClose, openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { button, fold, note } from "../../lib/widgets.js";
import { capital } from "../../lib/words.js";
import { reasons } from "../../pages/console/cards.js";
import { answerLine, answerWords, evidenceView } from "../../pages/console/evidence.js";
import { afterwardsView, resultView, titleOf, waitingWords } from "./result.js";

/** @import { SendAnswer } from "../../lib/asks/ask.js" */
/** @import { Command } from "../../lib/asks/commands.js" */
/** @import { Child } from "../../lib/render.js" */
/** @import { ConsoleApp } from "../../pages/console/app.js" */

const TOGETHER_S = 20; // Results this close to the latest are shown with it.

/** @param {string} roll @param {Command} command */
const sendTo = (roll, command) =>
  actAndClose(() => request("POST keeper/command", { body: { ...command, duel: roll } }));

/** @param {ConsoleApp} app */
export const heldRolls = ({ feed: { latest } }) => [
  ...(latest.rolls?.rolls ?? []),
  ...(latest["hidden-rolls"]?.rolls ?? []),
];

/**
 * Each throw with its picture, and a pad to correct it.
 * @param {string} roll
 * @param {Api.Answered[]} answers
 * @param {Child} [above]
 */
function openRollCorrection(roll, answers, above) {
  const drafts = answers.map(() => ({}));
  /** @param {Api.Answered} answer @param {number} place */
  const editor = (answer, place) => {
    const { key, value: given } = answer;
    if (!answer.throw)
      return (
        given.choice !== "stand" &&
        button(`Take back: ${answerWords(answer)}`, () =>
          sendTo(roll, { do: "correct", key, value: { choice: "stand" } }),
        )
      );
    /** @param {number[]} value */
    const correct = (value) => sendTo(roll, { do: "correct", key, value });
    return [
      answerLine(answer, capital(answer.throw.label)),
      evidenceView(answer),
      dicePad(answer.throw.dice, drafts[place], correct, { given, verb: "Correct to" }),
      answer.source !== "referee" && button("Throw it again", () => sendTo(roll, { do: "undo", key })),
    ];
  };
  openDialog("Correct the roll", () => [above, answers.map(editor)]);
}

/**
 * For a record in the history, if it is of a roll that was not cancelled.
 * @param {string} roll
 * @param {Api.Routes["GET keeper/history/{duel}"]["reply"]} entries
 */
export function pastRollButton(roll, entries) {
  const last = entries.flatMap((it) => ("announcement" in it ? it.announcement : [])).at(-1);
  const answers = new Map(entries.flatMap((it) => ("answer" in it ? [[it.answer.key, it.answer]] : [])));
  const open = last && ["roll", "hidden-roll"].includes(last.game) && last.kind !== "abandoned";
  return (
    open &&
    answers.size > 0 &&
    button("Correct the roll", () => openRollCorrection(roll, [...answers.values()]))
  );
}

/** @param {Api.RollView} roll */
const heading = (roll) => `${titleOf(roll)}${roll.game === "hidden-roll" ? " (hidden)" : ""}`;

/** @param {ConsoleApp} app @param {Api.RollView} roll */
function openView(app, roll) {
  /** @type {SendAnswer} */
  const send = (command) => sendTo(roll.id, command);
  return el(
    "div.stack.tight",
    { key: roll.id },
    roll.asks.map((asking) => app.askView(asking, send)),
    (roll.queued || roll.remark) && roll.asks[0]?.by === "cup" && el("p.fault", {}, waitingWords(roll)),
    button(`Cancel ${heading(roll)}`, () => sendTo(roll.id, { do: "abandon" })),
  );
}

/** @param {Api.RollView} roll @param {Api.Outcome} outcome */
function finishedView(roll, outcome) {
  const why = roll.events.at(-1)?.why ?? [];
  const correct = () => openRollCorrection(roll.id, roll.answers, [el("p", {}, outcome.text), reasons(why)]);
  return el(
    "section.held-roll.stack.tight",
    { key: roll.id, "aria-label": heading(roll) },
    el("div.top", {}, el("h2", {}, heading(roll)), button("Correct", correct)),
    resultView(roll, outcome),
    roll.remark && el("p.fault", {}, roll.remark),
    outcome.data.shock && el("p.fault", {}, "Five or more Sanity at once."),
    roll.events.filter(({ kind }) => kind === "clothing").map(({ text }) => note(text)),
    roll.setup.cold && outcome.data.total !== null && note(outcome.text),
    afterwardsView(roll, (body) => act(() => request("POST keeper/rolls/afterwards", { body }))),
  );
}

/**
 * `now` is the open rolls and the latest results, and `earlier` the rest.
 * @param {ConsoleApp} app
 * @param {"now" | "earlier"} which
 */
export function heldRollsView(app, which) {
  const all = heldRolls(app);
  const finished = all.filter((it) => it.outcome).sort((a, b) => (a.changed ?? 0) - (b.changed ?? 0));
  const since = (finished.at(-1)?.changed ?? Infinity) - TOGETHER_S;
  const results = finished
    .reverse()
    .filter((it) => (it.changed ?? -Infinity) > since === (which === "now"))
    .map((roll) => roll.outcome && finishedView(roll, roll.outcome));
  if (which === "earlier") return results.length > 0 && fold("Earlier rolls", results);
  return el(
    "div.stack.latest-rolls",
    {},
    all.filter((it) => !it.outcome).map((roll) => openView(app, roll)),
    results,
  );
}
