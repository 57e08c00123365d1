// Undoing and correcting answers.

import { choiceForm } from "../controls/choice.js";
import { dicePad } from "../controls/dice-pad.js";
import { el } from "../controls/view.js";
import { button, fold, note, primary } from "../controls/widgets.js";
import { SOURCES, answerTitle, answerWords, evidenceView } from "./evidence.js";
import { rulingForm } from "./ruling.js";

const LATEST = 6;

function revise(desk, answer) {
  const { key, value } = answer;
  const draft = {};
  const correct = (changed) => desk.send({ do: "correct", key, value: changed });
  const editor = () => {
    if (answer.throw) return dicePad(answer.throw.dice, draft, correct, { given: value, verb: "Correct to" });
    return answer.choice
      ? choiceForm(answer.choice, draft, correct, value)
      : rulingForm(answer.race, draft, correct, value);
  };
  desk.open(answerTitle(answer), () => [
    el("p", {}, el("b", {}, answerWords(answer)), `, ${SOURCES[answer.source]}.`),
    evidenceView(answer),
    el("h3", {}, "Correct it"),
    editor(),
    button("Undo this and all since", () => desk.send({ do: "undo", key })),
  ]);
}

export function answersView(desk, answers) {
  const item = (answer) => {
    const words = [
      el("span", {}, answerTitle(answer), el("small", {}, SOURCES[answer.source])),
      el("b", {}, answerWords(answer)),
    ];
    return button(words, () => revise(desk, answer), { "data-key": answer.key }, ".line");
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

/** Takes back the last answer that a person gave. It asks first, since there is no redo. */
export function undoButton(desk, answers) {
  const last = answers.findLast((answer) => answer.source !== "referee");
  const confirm = () =>
    desk.open("Undo", () => [
      el("p", {}, `${answerTitle(last)}: `, el("b", {}, answerWords(last))),
      note("It is asked for again, and all that has happened since is taken back."),
      primary("Take it back", () => desk.send({ do: "undo", key: last.key })),
    ]);
  return button("Undo", confirm, { disabled: !last });
}
