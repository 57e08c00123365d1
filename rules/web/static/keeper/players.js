// Who sits where, how he throws, and which dice he owns.

import { keys, labelled, menu, note, seatName, textBox, tick } from "../controls/widgets.js";
import { putNamed } from "./desk.js";

const SIDES = [4, 6, 8, 10, 12, 20];
const DICE = { camera: "camera reads", typed: "typed", rolled: "referee rolls" };

/** The same player at another seat, throwing in the way that suits it. */
export function seatedAt(desk, player, id) {
  const seat = desk.seats.find((known) => known.id === id);
  let dice = player.dice === "camera" ? "typed" : player.dice;
  if (seat?.sensors.includes("camera")) dice = "camera";
  else if (seat && seat.link !== "touch") dice = "typed";
  return { ...player, seat: id, dice };
}

function newcomer(name, game) {
  const [dice, owns] = game.from_roster ? ["rolled", [10]] : ["typed", SIDES];
  return { name, seat: null, dice, owns, follow_ups: "thrown", dice_set: null };
}

/** Each keeps last time's seat if he can. The rest take what is free, real cups first. */
export function cast(desk, names, game) {
  const free = new Set(desk.seats.map((seat) => seat.id));
  const kept = names.map((name) => desk.choices.players.find((player) => player.name === name));
  const stays = kept.map((player) => player && (player.seat === null || free.delete(player.seat)));
  const spare = desk.seats.filter((seat) => seat.online && free.has(seat.id));
  spare.sort((a, b) => (a.link === "touch") - (b.link === "touch"));
  return names.map((name, place) => {
    if (stays[place]) return kept[place];
    const [player, seat] = [kept[place] ?? newcomer(name, game), spare.shift()];
    return seat
      ? seatedAt(desk, player, seat.id)
      : { ...player, seat: null, dice: newcomer(name, game).dice };
  });
}

/** Remembers a change. Whoever had that seat gets this player's old one. */
export function recast(desk, players, changed) {
  const old = players.find(({ name }) => name === changed.name);
  for (const other of players.filter(({ name, seat }) => seat && name !== changed.name)) {
    putNamed(desk.choices.players, other.seat === changed.seat ? seatedAt(desk, other, old.seat) : other);
  }
  putNamed(desk.choices.players, changed);
}

function seatLabel(desk, id) {
  return desk.seats.some((seat) => seat.id === id && seat.online) ? seatName(id) : `${seatName(id)}, offline`;
}

export const playerSummary = (desk, { seat, dice }) =>
  `${seat ? seatLabel(desk, seat) : "No seat"} · ${DICE[dice]}`;

export function playerForm(desk, player, set) {
  const change = (part) => set({ ...player, ...part });
  const ids = new Set([...desk.seats.map((seat) => seat.id), player.seat].filter(Boolean));
  const seats = [[null, "No seat"], ...[...ids].map((id) => [id, seatLabel(desk, id)])];
  const ways = [
    ["camera", "Read by the camera"],
    ["typed", "Typed"],
    ["rolled", "Rolled by the referee"],
  ];
  const { owns } = player;
  const own = (sides) =>
    change({ owns: owns.includes(sides) ? owns.filter((it) => it !== sides) : [...owns, sides] });
  return [
    labelled(
      "Seat",
      menu(seats, player.seat, (id) => set(seatedAt(desk, player, id))),
      !player.seat && "The referee slams for him.",
    ),
    labelled(
      "His dice are",
      menu(ways, player.dice, (dice) => change({ dice })),
    ),
    player.dice !== "rolled" && [
      note("The dice that he owns. The referee rolls any others."),
      keys(
        "The dice that he owns",
        SIDES.map((sides) => [sides, `d${sides}`]),
        owns,
        own,
      ),
    ],
    tick("The referee rolls his follow-ups", player.follow_ups === "rolled", (on) =>
      change({ follow_ups: on ? "rolled" : "thrown" }),
    ),
    player.dice === "camera" &&
      labelled(
        "Set of dice",
        textBox(player.dice_set, (name) => change({ dice_set: name || null }), {
          placeholder: player.name,
          maxlength: 80,
        }),
        "Whose taught dice he throws.",
      ),
  ];
}
