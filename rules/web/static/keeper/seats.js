// The health of every seat and link, and the ways to add more.

import { TABLE } from "../common/feed.js";
import { act } from "../controls/api.js";
import { invitationView } from "../controls/invitation.js";
import { el } from "../controls/view.js";
import { button, capital, listed, note, primary, row, seatName } from "../controls/widgets.js";
import { aim, teach } from "./camera.js";
import { statsView } from "./cards.js";
import { ask } from "./desk.js";
import { hubsSheet } from "./hubs.js";

const LINKS = { gpio: "wire", usb: "USB", wireless: "Wi-Fi", camera: "camera alone", touch: "key or touch" };
const LOW_BATTERY = 0.15;

/** The worst that is wrong with a seat, if anything is. */
export function troubleAt(seat) {
  if (!seat?.online) return "not connected";
  if (seat.bound_ms === null) return "its clock is not yet known";
  return (
    seat.faults[0] ?? (seat.battery !== null && seat.battery < LOW_BATTERY ? "its battery is low" : null)
  );
}

function invite(desk, seat) {
  const query = seat ? `?${new URLSearchParams({ seat })}` : "";
  const purpose = seat
    ? "With this, its player can type and confirm his own dice, and make his own choices."
    : "Each phone that opens this becomes a cup, and appears in this list.";
  return act(async () => {
    const invitation = await ask("GET", `invitation${query}`);
    desk.open(seat ? `A phone for ${seatName(seat)}` : "Add a phone", () => [
      note(purpose),
      invitationView(invitation, query),
    ]);
  });
}

function seatView(desk, seat) {
  const { id, link, sensors, battery, faults } = seat;
  const stat = (label, value, ...why) => value !== null && { label, value, why };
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
  const problems = new Set([troubleAt(seat), ...faults].filter(Boolean));
  const doing = seat.cup_down ? "Cup down" : seat.rattling ? "Rattling" : seat.ready ? "Ready" : "Connected";
  const sitter = desk.duel?.players.find((player) => player.seat === id)?.name;
  return el(
    "article.seat.stack",
    { "data-key": id, "aria-label": seatName(id) },
    el("header.top", {}, el("h2", {}, seatName(id)), seat.online && el("b.well", {}, doing)),
    sitter && note(`${sitter} sits here.`),
    [...problems].map((problem) => el("p.warning", {}, capital(problem))),
    statsView(desk, stats.filter(Boolean), seatName(id)),
    link !== "touch" &&
      row(
        sensors.includes("camera") && [
          button("Aim camera", () => aim(desk, id)),
          button("Teach dice", () => teach(desk, id, sitter)),
        ],
        button("Player's phone", () => invite(desk, id)),
      ),
  );
}

export function seatsTab(desk) {
  const link = (path, label) => el("a.button", { href: TABLE + path, target: "_blank" }, label);
  return {
    body: [
      el("header.top", {}, el("h1", {}, "Seats")),
      !desk.seats.length &&
        note("Nothing is connected. Start a hub, add a phone, or use this device's keys."),
      el(
        "div.cards",
        {},
        desk.seats.map((seat) => seatView(desk, seat)),
      ),
      el("h2", {}, "Other pages"),
      row(link("", "The stage"), link("overlay", "OBS overlay"), link("play", "Keys as cups")),
    ],
    actions: [button("Hubs", () => hubsSheet(desk)), primary("Add a phone", () => invite(desk))],
  };
}
