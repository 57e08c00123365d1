// An open throw or choice, as the Keeper or its own player answers it.

import { photographButton } from "../real-dice/photograph.js";
import { picturedDiceView, pictureOf, tapWanted } from "../real-dice/pictured-dice.js";
import { el } from "../render.js";
import { pictureUrl } from "../request.js";
import { tabStorage } from "../storage.js";
import { button, fold, note, primary, row } from "../widgets.js";
import { capital, seatName } from "../words.js";
import { askedIn, spoken } from "./answers.js";
import { choiceForm } from "./choice.js";
import { dicePad } from "./dice-pad.js";
import { timeLeftView } from "./time-left.js";

/** @import { Feed } from "../feed.js" */
/** @import { PhotoRoute } from "../real-dice/photograph.js" */
/** @import { PickDraft } from "../real-dice/pictured-dice.js" */
/** @import { BrowserTray } from "../real-dice/tray.js" */
/** @import { ChoiceDraft } from "./choice.js" */
/** @import { PadDraft } from "./dice-pad.js" */

/** @typedef {(command: Sent.Answer | Sent.Roll | Sent.Again | Sent.Entering) => unknown} SendAnswer */
/** @typedef {PadDraft & PickDraft & ChoiceDraft} AskDraft */

const RENEW_AFTER_S = 2;
const KEPT = "slamcup drafts 1";
const MOST_KEPT = 40;

/** @type {Map<string, AskDraft>} What has been entered so far for each ask. It outlasts a reload. */
const drafts = new Map(tabStorage.get(KEPT));

/**
 * It changes when a lifted cup or a photograph brings a guess.
 * @param {Api.Asking} asking
 */
const keyOf = ({ id, by, picture }) => `${id} ${by} ${picture}`;

/** @param {Api.Asking} asking */
function draftOf(asking) {
  const draft = drafts.get(keyOf(asking)) ?? {};
  drafts.set(keyOf(asking), draft);
  return draft;
}

/** @param {string | null} id @param {Api.Answered} [answer] */
export const pictureView = (id, answer) =>
  id && el("a.picture", { href: pictureUrl(id), target: "_blank" }, pictureOf(id, answer));

/** @param {Api.Asking | Api.Answered} it */
export function askTitle(it) {
  const { who, label } = askedIn(it);
  return who && !label.includes(who) ? `${who}: ${label}` : capital(label);
}

/**
 * @typedef {object} Answerer
 * @property {Feed} feed
 * @property {boolean} keeper
 * @property {boolean} [overseen] A player in a duel that a Keeper runs.
 * @property {PhotoRoute} photo Where their photographs go.
 * @property {Api.Player[]} [players] The duel's. Only the Keeper may photograph dice that a hub has read.
 * @property {BrowserTray} [tray]
 */

/**
 * @param {Api.Asking} asking
 * @param {Api.Throw} thrown
 * @param {SendAnswer} send
 * @param {Answerer} answerer
 */
function throwView(asking, thrown, send, { keeper, overseen, photo, players, tray }) {
  const { id, by, guess } = asking;
  const draft = draftOf(asking);
  /** @param {number[]} value */
  const answer = (value) => send({ do: "answer", ask: id, value });
  /** @param {boolean} doubt */
  const places = (doubt) => guess.flatMap((one, place) => (Boolean(one.doubt) === doubt ? [place] : []));
  const pad = dicePad(thrown.dice, draft, answer, {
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
  const hubHasRead = guess.length > 0 && players?.find(({ name }) => name === thrown.who)?.dice !== "typed";
  const photograph =
    (keeper || !hubHasRead) && photographButton(asking, photo, () => send({ do: "entering", ask: id }));
  if (by === "cup") {
    const waiting = asking.seat ? ` Waiting for ${seatName(asking.seat)}.` : "";
    return [note(`${capital(thrown.words)}.${waiting}`), fold("Answer for them", photograph, pad, others)];
  }
  const inTray = tray?.placeOf(thrown.who);
  if (by === "typing" && inTray?.wanted) {
    const where = inTray.half ? `in the ${inTray.half} half of the picture` : "under the camera";
    return [
      el("p", {}, `Throw ${thrown.words}, ${where}.`),
      inTray.hint && el("p.advice", { role: "status" }, inTray.hint),
      fold("Or give them another way", photograph, pad, others),
    ];
  }
  const doubts = [...new Set(guess.flatMap((one) => one.doubt || []))];
  const words = [...doubts, doubts.length ? "give the number on top" : thrown.words].map((line) =>
    note(`${capital(line)}.`),
  );
  if (!asking.pictured.length) {
    const rest = by === "typing" ? [photograph, pad] : [pad, photograph];
    return [el("div.doubt", {}, pictureView(asking.picture), el("div", {}, words)), rest, others];
  }
  const picture = picturedDiceView(asking, thrown.dice, draft, (values, sure) =>
    sure ? answer(values) : (draft.values = values),
  );
  const tap = tapWanted(asking, thrown.dice, draft);
  if (tap)
    return [el("p.tap-wanted", {}, tap), picture, fold("Or give them another way", pad, photograph, others)];
  const values = draft.values?.filter((value) => value !== null) ?? [];
  const confirm = primary(`Confirm ${spoken(thrown.dice, values)}`, () => answer(values), {
    class: "primary big",
  });
  return [picture, words[0], confirm, fold("No, that is wrong", pad, photograph, others)];
}

/** @param {Api.Asking} asking @param {SendAnswer} send @param {Answerer} answerer */
export function askView(asking, send, answerer) {
  const title = askTitle(asking);
  const { id, deadline, patience_s } = asking;
  const touched = () => {
    tabStorage.set(KEPT, [...drafts].slice(-MOST_KEPT));
    const waited = deadline && patience_s ? patience_s - (deadline - answerer.feed.now()) : 0;
    if (waited > RENEW_AFTER_S) send({ do: "entering", ask: id });
  };
  return el(
    "section.ask.stack",
    {
      key: keyOf(asking),
      "data-ask": asking.id,
      "aria-label": title,
      onClick: touched,
      onInput: touched,
      onKeyDown: touched,
    },
    el("h2", {}, title),
    timeLeftView(asking, answerer.feed),
    asking.throw && throwView(asking, asking.throw, send, answerer),
    asking.choice &&
      choiceForm(asking.choice, draftOf(asking), (value) => send({ do: "answer", ask: id, value })),
  );
}
