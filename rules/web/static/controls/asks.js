// An open throw or choice, as the Keeper or its own player answers it.

import { pictureUrl } from "../common/feed.js";
import { choiceForm } from "./choice.js";
import { dicePad } from "./dice-pad.js";
import { el } from "./view.js";
import { button, capital, fold, note, row, seatName } from "./widgets.js";

const drafts = new Map();

/** What has been entered so far for an ask. It starts afresh when a lifted cup brings a guess. */
export function draftOf(asking) {
  const key = `${asking.id} ${asking.by}`;
  if (!drafts.has(key)) drafts.set(key, {});
  return drafts.get(key);
}

export const pictureView = (id) =>
  id &&
  el(
    "a.picture",
    { href: pictureUrl(id), target: "_blank" },
    el("img", { src: pictureUrl(id), alt: "The dice from underneath, as the camera saw them" }),
  );

export const askTitle = ({ who, label }) =>
  who && !label.includes(who) ? `${who}: ${label}` : capital(label);

function throwView(asking, send, keeper, overseen) {
  const { id, by, guess, throw: thrown } = asking;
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
    return [
      note(`${capital(thrown.words)}. Waiting for ${seatName(asking.seat)}.`),
      fold("Answer for him", pad, others),
    ];
  }
  const doubts = [...new Set(guess.map((one) => one.doubt).filter(Boolean))];
  const words = [...doubts, doubts.length ? "give the number on top" : thrown.words].map((line) =>
    note(`${capital(line)}.`),
  );
  return [el("div.doubt", {}, pictureView(asking.picture), el("div", {}, words)), pad, others];
}

/** `send(command)` passes the answer on. */
export function askView(asking, send, { keeper, overseen = false }) {
  const title = askTitle(asking.throw ?? asking.choice);
  return el(
    "section.ask.stack",
    { "data-key": `${asking.id} ${asking.by}`, "aria-label": title },
    el("h2", {}, title),
    asking.throw
      ? throwView(asking, send, keeper, overseen)
      : choiceForm(asking.choice, draftOf(asking), (value) => send({ do: "answer", ask: asking.id, value })),
  );
}
