// Undoing and correcting answers.

import { askTitle } from "../../lib/asks/ask.js";
import { choiceForm } from "../../lib/asks/choice.js";
import { dicePad } from "../../lib/asks/dice-pad.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { button, fold, note, primary } from "../../lib/widgets.js";
import { answerWords, evidenceView, SOURCES } from "./evidence.js";
import { rulingForm } from "./ruling.js";

/** @import { ChoiceValues, RaceResult } from "../../lib/asks/answers.js" */
/** @import { AskDraft } from "../../lib/asks/ask.js" */
/** @import { ConsoleApp } from "./app.js" */
/** @import { RulingDraft } from "./ruling.js" */

const LATEST = 6;

/** @param {ConsoleApp} app @param {Api.Answered} answer */
function openCorrection(app, answer) {
  const { key, value } = answer;
  /** @type {AskDraft & RulingDraft} */
  const draft = {};
  /** @param {number[] | ChoiceValues | RaceResult} changed */
  const correct = (changed) => app.send({ do: "correct", key, value: changed });
  const editor = () => {
    if (answer.throw) return dicePad(answer.throw.dice, draft, correct, { given: value, verb: "Correct to" });
    return answer.choice
      ? choiceForm(answer.choice, draft, correct, value)
      : answer.race && rulingForm(answer.race, draft, correct, value);
  };
  openDialog(askTitle(answer), () => [
    el("p", {}, el("b", {}, answerWords(answer)), `, ${SOURCES[answer.source]}.`),
    evidenceView(answer),
    el("h3", {}, "Correct it"),
    editor(),
    button("Undo this and all since", () => app.send({ do: "undo", key })),
  ]);
}

/** @param {ConsoleApp} app @param {Api.Answered[]} answers */
export function answersView(app, answers) {
  /** @param {Api.Answered} answer */
  const item = (answer) => {
    const words = [
      el("span", {}, askTitle(answer), el("small", {}, SOURCES[answer.source])),
      el("b", {}, answerWords(answer)),
    ];
    return button(words, () => openCorrection(app, answer), { key: answer.key, class: "line" });
  };
  const newest = answers.toReversed();
  const draw = newest.find((answer) => answer.race); // The likeliest to be disputed.
  const shown = newest.filter((answer, place) => place < LATEST || answer === draw);
  const earlier = newest.filter((answer) => !shown.includes(answer));
  return (
    answers.length > 0 && [
      el("h2", {}, "Tap to check or correct"),
      el("div.stack.tight", {}, shown.map(item)),
      earlier.length > 0 && fold("Earlier answers", el("div.stack.tight", {}, earlier.map(item))),
    ]
  );
}

/**
 * Takes back the last answer that a person gave. It asks first, since there is no redo.
 * @param {ConsoleApp} app
 * @param {Api.Answered[]} answers
 */
export function undoButton(app, answers) {
  const last = answers.findLast((answer) => answer.source !== "referee");
  const confirm = () =>
    last &&
    openDialog("Undo", () => [
      el("p", {}, `${askTitle(last)}: `, el("b", {}, answerWords(last))),
      note("It is asked for again, and all that has happened since is taken back."),
      primary("Take it back", () => app.send({ do: "undo", key: last.key })),
    ]);
  return button("Undo", confirm, { disabled: !last });
}
