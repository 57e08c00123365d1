// The browser's Back closes the open dialog, and leaves the tab behind it as it is.
//
// A dialog adds an entry to the history. If it is closed in another way, Back later passes over that entry.

import { closeDialog, currentDialog } from "../../lib/dialog.js";

/** @type {string | null} The address, while the history stands at a dialog's entry. */
let dialogAt = null;

// Or Back would scroll the tab to where it stood when an earlier dialog was opened.
history.scrollRestoration = "manual";

/** Called each time that the page is drawn. */
export function followDialog() {
  if (currentDialog() && !history.state?.dialog) history.pushState({ dialog: true }, "");
  dialogAt = history.state?.dialog ? location.href : null;
}

addEventListener("popstate", () => {
  const spent = !currentDialog() && dialogAt === location.href && !history.state?.dialog;
  closeDialog();
  if (spent) history.back();
});
