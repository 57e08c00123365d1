// Walk-up brings strangers onto the network, so the table then replaces any secret that they could have heard.

import { dialogOpener } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { request } from "../../lib/request.js";
import { note } from "../../lib/widgets.js";

/** @param {string} there */
const moveView = (there) => [
  note(
    "With visitors on the network, this page must be encrypted. Open it afresh, and switch walk-up on there. " +
      "Every other Keeper’s device, kiosk and token will need a new link.",
  ),
  note(
    "Your browser will warn that the connection is not private, since this table made its own certificate. " +
      "Choose Advanced or Show Details, and go on. Visitors see no warning.",
  ),
  el("a.button.primary", { href: `${there}/hall/organiser` }, "Open the encrypted page"),
];

/** Whether walk-up can be switched on from this page with no loss of its own way in. If not, it says how. */
export async function readyForStrangers() {
  const open = dialogOpener();
  const { exposed, encrypted_at: there } = await request("GET /access/key");
  if (there) open("Encrypt this page first", () => moveView(there));
  else if (exposed) await request("POST /access/key");
  return !there;
}
