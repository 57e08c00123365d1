// Undoing and correcting answers.

import { SOURCES } from "../../lib/asks/answers.js";
import { askTitle } from "../../lib/asks/ask.js";
import { choiceForm } from "../../lib/asks/choice.js";
import { dicePad } from "../../lib/asks/dice-pad.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { button, fold, note, primary } from "../../lib/widgets.js";
import { answerLine, answerWords, evidenceView } from "./evidence.js";
import { rulingForm } from "./ruling.js";

/** @import { ChoiceValues, RaceResult } from "../../lib/asks/answers.js" */
/** @import { AskDraft } from "../../lib/asks/ask.js" */
/** @import { ConsoleApp } from "./app.js" */
/** @import { RulingDraft } from "./ruling.js" */

const LATEST = 6;

/** @param {ConsoleApp} app @param {Api.Duel} duel @param {Api.Answered} answer */
function openCorrection(app, duel, answer) {
  const { key, value } = answer;
  /** @type {AskDraft & RulingDraft} */
  const draft = {};
  /** @param {number[] | ChoiceValues | RaceResult} changed */
  const correct = (changed) => app.send({ do: "correct", duel: duel.id, key, value: changed });
  const editor = () => {
    if (answer.throw) return dicePad(answer.throw.dice, draft, correct, { given: value, verb: "Correct to" });
    return answer.choice
      ? choiceForm(answer.choice, draft, correct, value)
      : answer.race && rulingForm(answer.race, draft, correct, value);
  };
  openDialog(askTitle(answer), () => [
    answerLine(answer),
    key === duel.disputed &&
      el("p.fault", {}, "A slam that came before these arrived too late to be counted."),
    evidenceView(answer),
    el("h3", {}, "Correct it"),
    editor(),
    button("Undo this and all since", () => openUndo(app, duel.id, key)),
  ]);
}

/** @param {ConsoleApp} app @param {Api.Duel} duel */
export function answersView(app, duel) {
  const { answers } = duel;
  /** @param {Api.Answered} answer */
  const item = (answer) => {
    const words = [
      el("span", {}, askTitle(answer), el("small", {}, SOURCES[answer.source])),
      el("b", {}, answerWords(answer)),
    ];
    return button(words, () => openCorrection(app, duel, answer), { key: answer.key, class: "line" });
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
 * It asks first, since there is no redo. The referee takes back exactly what is listed, or refuses.
 * @param {ConsoleApp} app
 * @param {string} id The duel's.
 * @param {string} key
 */
function openUndo(app, id, key) {
  openDialog("Undo", () => {
    const { duel } = app;
    const named = duel?.id === id && duel.answers.find((answer) => answer.key === key);
    if (!named) return note("The fight has moved on, and that answer has gone.");
    const later = duel.answers.filter((answer) => duel.steps[answer.key] > duel.steps[key]);
    const takes_back = [named, ...later].map((answer) => answer.key);
    /** @param {Api.Answered} answer */
    const item = (answer) => el("li", {}, `${askTitle(answer)}: `, el("b", {}, answerWords(answer)));
    return [
      el("ol.record", { "aria-label": "What is taken back" }, [named, ...later].map(item)),
      note(later.length ? "All of these go, and the first is asked for again." : "It is asked for again."),
      // With a new key the button is deaf for a moment, so a list that has just grown cannot be taken unread.
      primary("Take it back", () => app.send({ do: "undo", duel: id, key, takes_back }), {
        key: takes_back.join(),
      }),
    ];
  });
}

/** @param {ConsoleApp} app @param {Api.Duel} duel */
export const undoButton = (app, { id, undo }) =>
  button("Undo", () => openUndo(app, id, undo[0]), { disabled: !undo.length });

/** @param {ConsoleApp} app @param {Api.Duel} duel */
export function disputeView(app, duel) {
  const race = duel.answers.find(({ key }) => key === duel.disputed);
  if (!race) return null;
  return el(
    "section.ask.stack",
    { "aria-label": "A disputed call" },
    el("h2", {}, "The call is disputed"),
    el("p", {}, `It was “${answerWords(race)}”, but word has come late that ${duel.disputed_by} drew first.`),
    primary("Rule on it", () => openCorrection(app, duel, race)),
    button("Let the call stand", () =>
      app.send({ do: "correct", duel: duel.id, key: race.key, value: race.value }),
    ),
  );
}
