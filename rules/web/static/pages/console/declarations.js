// Several fighters' choices at once, such as a round's declarations: a line each, which opens into its form.

import { el } from "../../lib/render.js";
import { fold, primary } from "../../lib/widgets.js";
import { seatName } from "../../lib/words.js";

/** @import { ConsoleApp } from "./app.js" */

/**
 * The asks that `declarationsView` draws. One alone is shown as any other ask is.
 * @param {Api.Asking[]} asks
 */
export function declarationsIn(asks) {
  const theirs = asks.filter(({ choice }) => choice?.who);
  return theirs.length > 1 ? theirs : [];
}

/** @param {Api.Choice} choice */
const usualWords = ({ fields }) =>
  fields.map((it) => it.options.find(({ value }) => value === it.default)?.label ?? it.default).join(" · ");

/** @param {ConsoleApp} app @param {Api.Asking[]} asks */
export function declarationsView(app, asks) {
  if (!asks.length) return null;
  // A player with a seat may be choosing on their own phone, so the Keeper's own fighters go first.
  const seatless = asks.filter(({ seat }) => !seat);
  const taken = seatless.length ? seatless : asks;
  const accept = async () => {
    for (const { id } of taken) await app.send({ do: "roll", ask: id });
  };
  /** @param {Api.Asking} asking */
  const line = (asking) => {
    const { id, seat, choice } = asking;
    const words = choice && [choice.who, el("small", {}, usualWords(choice), seat && ` · ${seatName(seat)}`)];
    return el("div", { key: id }, fold(words, app.askView(asking)));
  };
  return el(
    "section.ask.declarations.stack",
    { "aria-label": "Declarations" },
    el("h2", {}, asks[0].choice?.label),
    el("div", {}, asks.map(line)),
    primary(taken.length < asks.length ? "As listed, for those with no seat" : "All as listed", accept),
  );
}
