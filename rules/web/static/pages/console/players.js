// Who sits where, how they throw, and which dice they own.

import { keys, labelled, menu, note, textBox, tick } from "../../lib/widgets.js";
import { seatName } from "../../lib/words.js";
import { withRecords } from "./choices.js";

/** @import { Options, Setter } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */

const SIDES = [4, 6, 8, 10, 12, 20];
const DICE = { camera: "camera reads", typed: "typed", rolled: "referee rolls" };

/** @param {Api.SeatState} seat */
const onlyATray = (seat) => seat.tray && seat.link === "camera";

/**
 * The same player at another seat, throwing in the way that suits it.
 * @param {ConsoleApp} app
 * @param {Api.Player} player
 * @param {string | null} id
 * @returns {Api.Player}
 */
export function seatedAt(app, player, id) {
  const seat = app.seats.find((known) => known.id === id);
  /** @type {Api.Player["dice"]} */
  let dice = player.dice === "camera" ? "typed" : player.dice;
  if (seat?.reads_dice || player.tray) dice = "camera";
  else if (seat && seat.link !== "touch") dice = "typed";
  return { ...player, seat: id, dice };
}

/**
 * The player of a fighter whom the referee plays.
 * @param {string} name
 * @returns {Api.Player}
 */
export function unplayed(name) {
  return { name, seat: null, dice: "rolled", owns: [10], follow_ups: "thrown", dice_set: null, tray: null };
}

/** @param {string} name @param {Api.GameForm} game @returns {Api.Player} */
const newcomer = (name, game) => ({
  ...unplayed(name),
  ...(!game.from_roster && { dice: "typed", owns: SIDES }),
});

/**
 * The dice that they own are remembered for each game apart: a d10 is enough for a showdown, but not for all.
 * @param {ConsoleApp} app
 * @param {Api.GameForm} game
 * @param {string} name
 * @returns {Api.Player | undefined}
 */
function remembered(app, game, name) {
  const found = app.choices.players.find((player) => player.name === name);
  return found && !game.from_roster ? { ...found, owns: found.owns_in[game.name] ?? SIDES } : found;
}

/** @param {ConsoleApp} app @param {Api.GameForm} game @param {Api.Player[]} players */
export function rememberPlayers(app, game, players) {
  const records = players.map((player) => {
    const { owns = [10], owns_in = {} } = app.choices.players.find(({ name }) => name === player.name) ?? {};
    return game.from_roster
      ? { ...player, owns_in }
      : { ...player, owns, owns_in: { ...owns_in, [game.name]: player.owns } };
  });
  app.choices.players = withRecords(app.choices.players, "name", records);
}

/**
 * Each keeps last time's seat if it is free. The rest take what is free, real cups first.
 * @param {ConsoleApp} app
 * @param {string[]} names
 * @param {Api.GameForm} game
 */
export function cast(app, names, game) {
  const free = new Set(app.seats.map((seat) => seat.id));
  const kept = names.map((name) => remembered(app, game, name));
  const stays = kept.map((player) => player && (player.seat === null || free.delete(player.seat)));
  const spare = app.seats.filter((seat) => seat.online && free.has(seat.id) && !onlyATray(seat));
  spare.sort((a, b) => Number(a.link === "touch") - Number(b.link === "touch"));
  return names.map((name, place) => {
    const player = kept[place] ?? newcomer(name, game);
    if (stays[place]) return player;
    const seat = spare.shift();
    return seat ? seatedAt(app, player, seat.id) : { ...player, seat: null, dice: newcomer(name, game).dice };
  });
}

/**
 * Remembers a change. Whoever had that seat gets this player's old one.
 * @param {ConsoleApp} app
 * @param {Api.GameForm} game
 * @param {Api.Player[]} players
 * @param {Api.Player} changed
 */
export function recast(app, game, players, changed) {
  const old = players.find(({ name }) => name === changed.name);
  const others = players
    .filter(({ name, seat }) => seat && name !== changed.name)
    .map((other) => (other.seat === changed.seat ? seatedAt(app, other, old?.seat ?? null) : other));
  rememberPlayers(app, game, [...others, changed]);
}

/** @param {ConsoleApp} app @param {string} id */
function seatLabel(app, id) {
  return app.seats.some((seat) => seat.id === id && seat.online) ? seatName(id) : `${seatName(id)}, offline`;
}

/** @param {ConsoleApp} app @param {Api.Player} player */
export const playerSummary = (app, { seat, dice }) =>
  `${seat ? seatLabel(app, seat) : "No seat"} · ${DICE[dice]}`;

/** @param {ConsoleApp} app @param {Api.Player} player @param {Setter<Api.Player>} set */
export function playerForm(app, player, set) {
  /** @param {Partial<Api.Player>} part */
  const change = (part) => set({ ...player, ...part });
  const ids = new Set(
    [...app.seats.filter((seat) => !onlyATray(seat)).map((seat) => seat.id), player.seat].filter(
      (id) => id !== null,
    ),
  );
  /** @type {Options<string | null>} */
  const seats = [...ids].map((id) => [id, seatLabel(app, id)]);
  seats.unshift([null, "No seat"]);
  /** @type {Options<Api.Player["dice"]>} */
  const ways = [
    ["camera", "Read by the camera"],
    ["typed", "Typed"],
    ["rolled", "Rolled by the referee"],
  ];
  /** @type {Options<string | null>} */
  const trays = app.seats.filter(onlyATray).map(({ id }) => [id, seatLabel(app, id)]);
  const { owns } = player;
  /** @param {number} sides */
  const own = (sides) =>
    change({ owns: owns.includes(sides) ? owns.filter((it) => it !== sides) : [...owns, sides] });
  return [
    labelled(
      "Seat",
      menu(seats, player.seat, (id) => set(seatedAt(app, player, id))),
      !player.seat && "The referee slams for them.",
    ),
    (trays.length > 0 || player.tray) &&
      labelled(
        "Tray",
        menu([[null, "None"], ...trays], player.tray, (tray) =>
          change({ tray, dice: tray ? "camera" : player.dice }),
        ),
      ),
    labelled(
      "Their dice are",
      menu(ways, player.dice, (dice) => change({ dice })),
    ),
    player.dice !== "rolled" && [
      note("The dice that they own. The referee rolls any others."),
      keys(
        "The dice that they own",
        SIDES.map((sides) => [sides, `d${sides}`]),
        owns,
        own,
      ),
    ],
    tick("The referee rolls their follow-ups", player.follow_ups === "rolled", (on) =>
      change({ follow_ups: on ? "rolled" : "thrown" }),
    ),
    player.dice === "camera" &&
      labelled(
        "Set of dice",
        textBox(player.dice_set, (name) => change({ dice_set: name || null }), {
          placeholder: player.name,
          maxlength: 80,
        }),
        "Whose taught dice they throw.",
      ),
  ];
}
