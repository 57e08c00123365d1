// Who sits where, how they throw, and which dice they own.

import { keys, labelled, menu, note, textBox, tick } from "../../lib/widgets.js";
import { seatName } from "../../lib/words.js";
import { withRecords } from "./choices.js";

/** @import { Options, Setter } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */

const SIDES = [4, 6, 8, 10, 12, 20];
const DICE = { camera: "camera reads", typed: "typed", rolled: "referee rolls" };

/** @type {Options<Api.Player["dice"]>} */
const WAYS = [
  ["camera", "Read by the camera"],
  ["typed", "Typed or photographed"],
  ["rolled", "Rolled by the referee"],
];

/** @param {Api.SeatState} seat */
const onlyATray = (seat) => seat.tray && ["camera", "other"].includes(seat.link);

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

/** @param {ConsoleApp} app @param {Api.Player} player @param {string | null} tray */
const withTray = (app, player, tray) => seatedAt(app, { ...player, tray }, player.seat);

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
 * Real cups come first. Phones come before keys, which are there whenever the play page is open.
 * @param {Api.SeatState} seat
 */
const dealtAfter = ({ id, link }) => Number(link === "touch") + Number(id.startsWith("keyboard/"));

/**
 * Each keeps last time's seat and tray if they are free. The rest take what is free.
 * @param {ConsoleApp} app
 * @param {string[]} names
 * @param {Api.GameForm} game
 */
export function seatPlayers(app, names, game) {
  const free = new Set(app.seats.map((seat) => seat.id));
  const kept = names.map((name) => {
    const player = remembered(app, game, name);
    return player?.tray && !free.delete(player.tray) ? withTray(app, player, null) : player;
  });
  const stays = kept.map((player) => player && (player.seat === null || free.delete(player.seat)));
  const spare = app.seats.filter((seat) => seat.online && free.has(seat.id) && !onlyATray(seat));
  spare.sort((a, b) => dealtAfter(a) - dealtAfter(b));
  return names.map((name, place) => {
    const player = kept[place] ?? newcomer(name, game);
    if (stays[place]) return player;
    const seat = spare.shift();
    return seat ? seatedAt(app, player, seat.id) : { ...player, seat: null, dice: newcomer(name, game).dice };
  });
}

/**
 * Remembers a change. Whoever had that seat or tray gets this player's old one.
 * @param {ConsoleApp} app
 * @param {Api.GameForm} game
 * @param {Api.Player[]} players
 * @param {Api.Player} changed
 */
export function changePlayer(app, game, players, changed) {
  const old = players.find(({ name }) => name === changed.name);
  const others = players
    .filter(({ name, seat, tray }) => (seat || tray) && name !== changed.name)
    .map((it) => (it.seat && it.seat === changed.seat ? seatedAt(app, it, old?.seat ?? null) : it))
    .map((it) => (it.tray && it.tray === changed.tray ? withTray(app, it, old?.tray ?? null) : it));
  rememberPlayers(app, game, [...others, changed]);
}

/** @param {ConsoleApp} app @param {string} id */
function seatLabel(app, id) {
  return app.seats.some((seat) => seat.id === id && seat.online) ? seatName(id) : `${seatName(id)}, offline`;
}

/** @param {ConsoleApp} app @param {Api.Player} player */
export const playerSummary = (app, { seat, dice, tray }) =>
  `${seat ? seatLabel(app, seat) : "No seat"} · ${DICE[dice]}${tray ? ` at ${seatLabel(app, tray)}` : ""}`;

/**
 * The chosen one is listed even if it has gone.
 * @param {ConsoleApp} app
 * @param {Api.SeatState[]} seats
 * @param {string | null} chosen
 * @returns {Options<string | null>}
 */
export function seatOptions(app, seats, chosen) {
  const ids = new Set([...seats.map(({ id }) => id), ...(chosen ? [chosen] : [])]);
  return [...ids].map((id) => [id, seatLabel(app, id)]);
}

/** @param {Api.Player} player @param {Setter<Api.Player["dice"]>} set */
export const diceMenu = ({ dice }, set) => labelled("Their dice are", menu(WAYS, dice, set));

/** @param {ConsoleApp} app @param {Api.Player} player @param {Setter<Api.Player>} set */
export function playerForm(app, player, set) {
  /** @param {Partial<Api.Player>} part */
  const change = (part) => set({ ...player, ...part });
  const cups = app.seats.filter((seat) => !onlyATray(seat));
  const seats = seatOptions(app, cups, player.seat);
  const trays = seatOptions(app, app.seats.filter(onlyATray), player.tray);
  const { owns } = player;
  /** @param {number} sides */
  const own = (sides) =>
    change({ owns: owns.includes(sides) ? owns.filter((it) => it !== sides) : [...owns, sides] });
  return [
    labelled(
      "Seat",
      menu([[null, "No seat"], ...seats], player.seat, (id) => set(seatedAt(app, player, id))),
      !player.seat && "The referee slams for them.",
    ),
    trays.length > 0 &&
      labelled(
        "Tray",
        menu([[null, "None"], ...trays], player.tray, (tray) => set(withTray(app, player, tray))),
      ),
    diceMenu(player, (dice) => change({ dice })),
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
