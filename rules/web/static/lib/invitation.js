// A QR code and its link, which give a phone a seat.

import { qrView } from "./qr.js";
import { el } from "./render.js";
import { TABLE } from "./request.js";
import { note } from "./widgets.js";

/**
 * `seat` is a real seat whose player the phone is for. With none, each phone becomes a new cup.
 * @param {Api.Invitation} invitation
 * @param {string} [seat]
 */
export function invitationView({ url, reachable, player }, seat) {
  // A browser fetches a picture again only if its address changes, so the address holds the link.
  const query = new URLSearchParams({ ...(seat && { seat }), link: url });
  if (!reachable) return note("Phones cannot reach this table, since it is served on this machine alone.");
  return [
    seat && note(`It is for ${player ?? "whoever sits there first"}, and ends when someone else sits there.`),
    qrView(`${TABLE}keeper/invitation.svg?${query}`, "A QR code of the link below"),
    note("Scan it, or send ", el("a", { href: url, target: "_blank" }, "this link"), "."),
  ];
}
