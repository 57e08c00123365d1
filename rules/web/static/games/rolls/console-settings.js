// What the table remembers for rolls: each roller's seat and dice, the edition and the weather.

import { actAndClose, openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { request } from "../../lib/request.js";
import {
  button,
  form,
  labelled,
  labelledKeys,
  menu,
  note,
  numberBox,
  submitButton,
  tick,
} from "../../lib/widgets.js";
import { diceMenu, playerSummary, seatedAt, seatOptions } from "../../pages/console/players.js";
import { EDITIONS } from "../../pages/console/sheet-form.js";

/** @import { ConsoleApp } from "../../pages/console/app.js" */

const PLENTY = 100;

/** @param {Api.Roller["owned"]} owned @param {Record<string, number>} changed */
const ownedView = (owned, changed) => [
  note("How many of each die they own. More are thrown in turns, and the referee rolls any that they lack."),
  el(
    "div.owned",
    {},
    Object.entries({ ...owned, ...changed }).map(([shape, count]) =>
      labelled(
        shape,
        numberBox(count < PLENTY ? count : null, (typed) => (changed[shape] = typed ?? PLENTY), {
          min: 0,
          max: PLENTY,
          placeholder: "any",
        }),
      ),
    ),
  ),
];

/** @param {ConsoleApp} app @param {Api.Roller} roller @param {boolean} cold @param {() => void} saved */
export function rollerButton(app, roller, cold, saved) {
  const { name } = roller.player;
  /** @type {Sent.RollerChange & { owned: Record<string, number> }} */
  const change = { name, owned: {} };
  const body = () => {
    const { owned: _, ...chosen } = change;
    const player = { ...roller.player, ...chosen };
    /** @param {string | null} seat */
    const sit = (seat) => Object.assign(change, { seat, dice: seatedAt(app, player, seat).dice });
    const inParty = change.in_party ?? (roller.in_party || Boolean(change.seat));
    return form(
      () => actAndClose(() => request("POST keeper/rolls/roller", { body: change }).then(saved)),
      labelled(
        "Seat",
        menu([[null, "No seat"], ...seatOptions(app, app.seats, player.seat)], player.seat, sit),
      ),
      diceMenu(player, (dice) => (change.dice = dice)),
      player.dice !== "rolled" && player.dice === roller.player.dice && ownedView(roller.owned, change.owned),
      roller.in_party !== null && tick("Rolls when everyone does", inParty, (on) => (change.in_party = on)),
      cold &&
        roller.bundled !== null &&
        tick("Heavy clothing", change.bundled ?? roller.bundled, (on) => (change.bundled = on)),
      submitButton("Save"),
    );
  };
  const summary = `${playerSummary(app, roller.player)}${cold && roller.bundled ? " · heavy clothing" : ""}`;
  return button(
    [el("span", {}, name, el("small", {}, summary)), el("b", {}, "Change")],
    () => openDialog(`${name}'s seat and dice`, body),
    { key: name, class: "line" },
  );
}

/** @param {Api.RollGround} ground @param {() => void} saved */
export function openGround(ground, saved) {
  /** @type {Sent.GroundChange} */
  const change = {};
  openDialog("Edition and weather", () => {
    const { edition, temperature_c: degrees, distance_yards: yards } = { ...ground, ...change };
    return form(
      () => actAndClose(() => request("POST keeper/rolls/ground", { body: change }).then(saved)),
      labelledKeys("Edition", EDITIONS, [edition], (it) => (change.edition = it)),
      labelled(
        "Temperature (°C)",
        numberBox(degrees, (it) => (change.temperature_c = it), { whole: false, min: -273, max: 100 }),
        "Leave it empty to turn the weather off.",
      ),
      degrees !== null &&
        labelled(
          "Distance of a shot (yards)",
          numberBox(yards, (it) => (change.distance_yards = it ?? ground.distance_yards), {
            whole: false,
            min: 0,
          }),
        ),
      submitButton("Save"),
    );
  });
}
