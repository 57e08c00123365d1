// A showdown with nothing to set up and no Keeper, as the play page starts it.

import { request } from "../../lib/request.js";

/**
 * @param {Api.Character[]} sheets Each is played by an unhurt copy, so nobody keeps a wound.
 * @param {(string | null)[]} seats One for each sheet. Null where the referee plays.
 * @param {{ typed: boolean, bell: boolean, duel: string }} options `duel` is the one that it may replace.
 */
export async function startQuickDuel(sheets, seats, { typed, bell, duel }) {
  /** @type {Sent.Player[]} */
  const players = sheets.map(({ name }, place) => {
    const seat = seats[place];
    const dice = typed && seat ? "typed" : "rolled";
    return { name, seat, dice, owns: [4, 6, 8, 10], follow_ups: dice === "typed" ? "thrown" : "rolled" };
  });
  const ground = { distance_yards: 10, after_round: "auto", settings: { bell } };
  const { setup } = await request("POST keeper/line-up", {
    body: { picks: sheets.map(({ id, name }) => ({ character: id, copy_named: name })), ground },
  });
  await request("POST keeper/command", {
    body: { do: "start", duel, game: "draw", setup, players, keeper: false },
  });
}
