// The health of every seat and link, and the ways to add more.

import { dialogOpener } from "../../lib/dialog.js";
import { invitationView } from "../../lib/invitation.js";
import { el } from "../../lib/render.js";
import { act, request, TABLE } from "../../lib/request.js";
import { button, newTabButton, note, primary, row } from "../../lib/widgets.js";
import { capital, listed, seatName } from "../../lib/words.js";
import { openAccess } from "./access.js";
import { openAiming, openTeaching } from "./camera.js";
import { statsView } from "./cards.js";
import { openHubs } from "./hubs.js";

/** @import { ConsoleApp, Tab } from "./app.js" */

const LINKS = {
  gpio: "wire",
  usb: "USB",
  wireless: "Wi-Fi",
  camera: "camera alone",
  touch: "key or touch",
  other: "its own link",
};
const LOW_BATTERY = 0.15;

/**
 * The worst that is wrong with a seat, if anything is.
 * @param {Api.SeatState | undefined} seat
 */
export function troubleAt(seat) {
  if (!seat?.online) return "not connected";
  if (seat.bound_ms === null) return "its clock is not yet known";
  return (
    seat.faults[0] ?? (seat.battery !== null && seat.battery < LOW_BATTERY ? "its battery is low" : null)
  );
}

/** @param {string} [seat] */
function invite(seat) {
  const purpose = seat
    ? "With this, its player can type and confirm their own dice, and make their own choices."
    : "Each phone that opens this becomes a cup, and appears in this list.";
  const open = dialogOpener();
  return act(async () => {
    const invitation = await request("GET keeper/invitation", { params: { seat } });
    open(seat ? `A phone for ${seatName(seat)}` : "Add a phone", () => [
      note(purpose),
      invitationView(invitation, seat),
    ]);
  });
}

/** @param {ConsoleApp} app @param {Api.SeatState} seat */
function seatView(app, seat) {
  const { id, link, sensors, battery, faults } = seat;
  /** @param {string} label @param {string | null} value @param {string[]} why */
  const stat = (label, value, ...why) => (value === null ? [] : [{ label, value, why }]);
  /** @param {string} label @param {number | null} width @param {string} whose */
  const clock = (label, width, whose) =>
    stat(
      label,
      width === null ? null : `${width.toFixed(1)} ms`,
      `That is how closely ${whose} clock is known. A slower link makes more dead heats, never a wrong call.`,
    );
  const stats = [
    stat("Cup by", LINKS[link]),
    stat("Working", link === "touch" ? null : listed(sensors) || "nothing"),
    clock("Link", seat.bound_ms, link === "touch" ? "the page's" : "its hub's"),
    clock("Cup's link", seat.cup_bound_ms, "the cup's own"),
    stat("Battery", battery === null ? null : `${Math.round(battery * 100)}%`),
  ];
  const problems = new Set([troubleAt(seat) ?? [], faults].flat());
  const doing = seat.cup_down ? "Cup down" : seat.rattling ? "Rattling" : seat.ready ? "Ready" : "Connected";
  const sitter = app.duel?.players.find((player) => player.seat === id)?.name;
  return el(
    "article.seat.stack",
    { key: id, "aria-label": seatName(id) },
    el("header.top", {}, el("h2", {}, seatName(id)), seat.online && el("b.well", {}, doing)),
    sitter && note(`${sitter} sits here.`),
    [...problems].map((problem) => el("p.warning", {}, capital(problem))),
    seat.advice && note(seat.advice),
    statsView(stats.flat(), seatName(id)),
    link !== "touch" &&
      row(
        sensors.includes("camera") && [
          button("Aim camera", () => openAiming(id)),
          !seat.tray && button("Teach dice", () => openTeaching(app, id, sitter)),
        ],
        button("Player's phone", () => invite(id)),
      ),
  );
}

/** @param {ConsoleApp} app @returns {Tab} */
export function seatsTab(app) {
  /** @param {string} path @param {string} label */
  const link = (path, label) => newTabButton(TABLE + path, label);
  return {
    body: [
      el("header.top", {}, el("h1", {}, "Seats")),
      !app.seats.length && note("Nothing is connected. Start a hub, add a phone, or use this device's keys."),
      el(
        "div.cards",
        {},
        app.seats.map((seat) => seatView(app, seat)),
      ),
      el("h2", {}, "Other pages"),
      row(link("", "The stage"), link("overlay", "OBS overlay"), link("play", "Keys as cups")),
    ],
    actions: [button("Hubs", openHubs), button("Access", openAccess), primary("Add a phone", () => invite())],
  };
}
