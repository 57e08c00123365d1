// A QR code and its link, which give a phone a seat.

import { TABLE } from "../common/feed.js";
import { el } from "./view.js";
import { note } from "./widgets.js";

/** `query` names a real seat whose player the phone is for. With none, each phone becomes a new cup. */
export function invitationView({ url, reachable }, query = "") {
  if (!reachable) return note("Phones cannot reach this table, since it is served on this machine alone.");
  return [
    el("img.qr", { src: `${TABLE}keeper/invitation.svg${query}`, alt: "A QR code of the link below" }),
    note("Scan it on the same Wi-Fi, or send ", el("a", { href: url, target: "_blank" }, "this link"), "."),
  ];
}
