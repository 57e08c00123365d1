// A QR code and its link, which give a phone a seat.

import { el } from "./render.js";
import { TABLE } from "./request.js";
import { note } from "./widgets.js";

/**
 * `seat` is a real seat whose player the phone is for. With none, each phone becomes a new cup.
 * @param {Api.Invitation} invitation
 * @param {string} [seat]
 */
export function invitationView({ url, reachable }, seat) {
  const query = seat ? `?${new URLSearchParams({ seat })}` : "";
  if (!reachable) return note("Phones cannot reach this table, since it is served on this machine alone.");
  return [
    el("img.qr", { src: `${TABLE}keeper/invitation.svg${query}`, alt: "A QR code of the link below" }),
    note("Scan it on the same Wi-Fi, or send ", el("a", { href: url, target: "_blank" }, "this link"), "."),
  ];
}
