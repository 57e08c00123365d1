// A page's one modal dialog.

import { el, redraw } from "./render.js";
import { clearComplaint } from "./request.js";
import { button } from "./widgets.js";

/** @import { Child, Props } from "./render.js" */

/** @typedef {{ title: string, body: () => Child, closed?: () => void }} Dialog */

/** @type {Dialog | null} */
let current = null;

export const currentDialog = () => current;

/**
 * `body` is called for each drawing. `closed` is called however the dialog goes.
 * @param {string} title
 * @param {() => Child} body
 * @param {() => void} [closed]
 */
export function openDialog(title, body, closed) {
  closeDialog();
  current = { title, body, closed };
}

export function closeDialog() {
  current?.closed?.();
  current = null;
  clearComplaint();
  redraw();
}

/**
 * The dialog's place in a page. `frame` lays out the one that is open.
 * @param {(dialog: Dialog) => Child} frame
 * @param {Props<"dialog">} [props]
 */
export function dialogView(frame, props) {
  /** @param {HTMLDialogElement | null} node */
  const ref = (node) => {
    if (!current) node?.close();
    else if (node && !node.open) node.showModal();
  };
  return el(
    "dialog",
    {
      "aria-labelledby": "dialog-title",
      ref,
      // A file picker's cancellation bubbles up to here too.
      onCancel: ({ target, currentTarget }) => target === currentTarget && closeDialog(),
      onClose: ({ currentTarget }) => current && !currentTarget.open && closeDialog(),
      ...props,
    },
    current && frame(current),
  );
}

/** @param {Dialog} dialog */
export const dialogHeading = ({ title }) => [
  el("h2", { id: "dialog-title" }, title),
  button("×", closeDialog, { "aria-label": "Close" }),
];
