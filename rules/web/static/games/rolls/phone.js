// A player's own rolls: their latest result, and a way to start one.

import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { button } from "../../lib/widgets.js";
import { expressionView, extraDice, extraDiceView, skillsView } from "./picker.js";
import { afterwardsView, resultView, titleOf, waitingWords } from "./result.js";

/** @import { Feed } from "../../lib/feed.js" */

const draft = { extra: 0, dice: "" };
/** @type {Api.OwnSkills | null} Set while the player is choosing. */
let menu = null;

/** @param {{ skill: string } | { dice: string }} what */
const start = (what) =>
  act(async () => {
    await request("POST cup/rolls", { body: { ...what, ...extraDice(draft) } });
    [menu, draft.extra] = [null, 0];
  });

/** @param {Api.RollView | undefined} roll */
const latestView = (roll) =>
  roll?.outcome &&
  el(
    "section.own-roll.stack.tight",
    { "aria-label": "Your last roll", "aria-live": "polite" },
    el("h2", {}, titleOf(roll)),
    resultView(roll, roll.outcome),
    afterwardsView(roll, (body) => act(() => request("POST cup/rolls/afterwards", { body }))),
  );

/**
 * While the seat has anything else to do, it only says what a real cup should hold.
 * @param {Feed} feed
 * @param {string} seat
 */
export function ownRollsView(feed, seat) {
  const { duel } = feed;
  const mine = feed.playersRolls.filter(({ players }) => players[0].seat === seat);
  const fighting =
    duel?.players.some((it) => it.seat === seat) && duel.asks.some((it) => it.race || it.seat === seat);
  const open = mine.find(({ outcome }) => !outcome);
  if (fighting || open || feed.latest.lobby?.open) {
    menu = null;
    const realCup = !fighting && open?.asks[0]?.by === "cup" && open.players[0].dice !== "rolled";
    return (
      realCup && el("section.own-roll", { role: "status" }, el("h2", {}, titleOf(open)), waitingWords(open))
    );
  }
  if (!menu)
    return [
      latestView(mine.at(-1)),
      button("Make a roll", () => act(async () => (menu = await request("GET cup/rolls")))),
    ];
  if (!menu.extra_dice) draft.extra = 0;
  return el(
    "section.stack",
    { "aria-label": "Make a roll" },
    button("Never mind", () => (menu = null)),
    expressionView(draft, () => start({ dice: draft.dice })),
    menu.extra_dice && extraDiceView(draft),
    skillsView(menu.skills, (skill) => start({ skill })),
  );
}
