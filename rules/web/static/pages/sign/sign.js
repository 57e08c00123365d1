// A sign to print and stand on a walk-up table.

import { qrView } from "../../lib/qr.js";
import { el, showPage } from "../../lib/render.js";
import { TABLE } from "../../lib/request.js";

showPage(() =>
  el(
    "main",
    {},
    el("h1", {}, "Scan to play"),
    qrView(`${TABLE}queue/code.svg`, "A QR code that joins the queue"),
  ),
);
