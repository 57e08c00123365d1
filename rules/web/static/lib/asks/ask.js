// An open throw or choice, as the Keeper or its own player answers it.

import { el } from "../render.js";
import { pictureUrl } from "../request.js";
import { button, fold, note, row } from "../widgets.js";
import { capital, seatName } from "../words.js";
import { askedIn } from "./answers.js";
import { choiceForm } from "./choice.js";
import { dicePad } from "./dice-pad.js";

/** @import { ChoiceDraft } from "./choice.js" */
/** @import { PadDraft } from "./dice-pad.js" */

/** @typedef {(command: Sent.Answer | Sent.Roll | Sent.Again) => unknown} SendAnswer */
/** @typedef {PadDraft & ChoiceDraft} AskDraft */

/** @type {Map<string, AskDraft>} */
const drafts = new Map();

/**
 * It changes when a lifted cup brings a guess.
 * @param {Api.Asking} asking
 */
const keyOf = ({ id, by }) => `${id} ${by}`;

/**
 * What has been entered so far for an ask.
 * @param {Api.Asking} asking
 */
function draftOf(asking) {
  const draft = drafts.get(keyOf(asking)) ?? {};
  drafts.set(keyOf(asking), draft);
  return draft;
}

/** @param {string | null} id */
export const pictureView = (id) =>
  id &&
  el(
    "a.picture",
    { href: pictureUrl(id), target: "_blank" },
    el("img", { src: pictureUrl(id), alt: "The dice from underneath, as the camera saw them" }),
  );

/** @param {Api.Asking | Api.Answered} it */
export function askTitle(it) {
  const { who, label } = askedIn(it);
  return who && !label.includes(who) ? `${who}: ${label}` : capital(label);
}

/** @typedef {{ keeper: boolean, overseen?: boolean }} Answerer `overseen`: a player in a duel that a Keeper runs. */

/**
 * @param {Api.Asking} asking
 * @param {Api.Throw} thrown
 * @param {SendAnswer} send
 * @param {Answerer} answerer
 */
function throwView(asking, thrown, send, { keeper, overseen }) {
  const { id, by, guess } = asking;
  /** @param {boolean} doubt */
  const places = (doubt) => guess.flatMap((one, place) => (Boolean(one.doubt) === doubt ? [place] : []));
  const pad = dicePad(thrown.dice, draftOf(asking), (value) => send({ do: "answer", ask: id, value }), {
    given: guess.map((one) => one.value),
    doubted: places(true),
    fixed: keeper ? [] : places(false),
    verb: by === "confirming" ? "Confirm" : "Enter",
  });
  const stands = overseen && by === "confirming";
  const others = row(
    !stands &&
      (by === "confirming" || (keeper && by === "cup")) &&
      button("Throw again", () => send({ do: "again", ask: id })),
    !stands && button("Referee rolls", () => send({ do: "roll", ask: id })),
  );
  if (by === "cup") {
    const waiting = asking.seat ? ` Waiting for ${seatName(asking.seat)}.` : "";
    return [note(`${capital(thrown.words)}.${waiting}`), fold("Answer for them", pad, others)];
  }
  const doubts = [...new Set(guess.flatMap((one) => one.doubt || []))];
  const words = [...doubts, doubts.length ? "give the number on top" : thrown.words].map((line) =>
    note(`${capital(line)}.`),
  );
  return [el("div.doubt", {}, pictureView(asking.picture), el("div", {}, words)), pad, others];
}

/** @param {Api.Asking} asking @param {SendAnswer} send @param {Answerer} answerer */
export function askView(asking, send, answerer) {
  const title = askTitle(asking);
  return el(
    "section.ask.stack",
    { key: keyOf(asking), "data-ask": asking.id, "aria-label": title },
    el("h2", {}, title),
    asking.throw && throwView(asking, asking.throw, send, answerer),
    asking.choice &&
      choiceForm(asking.choice, draftOf(asking), (value) => send({ do: "answer", ask: asking.id, value })),
  );
}
