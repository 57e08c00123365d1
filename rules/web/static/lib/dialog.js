// A page's one modal dialog.

import { el, redraw } from "./render.js";
import { act, attempt, clearComplaint } from "./request.js";
import { button, primary } from "./widgets.js";

/** @import { Child, Props } from "./render.js" */

/** @typedef {{ title: string, body: () => Child, closed?: () => void, tappedOnce?: string }} Dialog */

/** @type {Dialog | null} */
let current = null;
let askedFor = 0;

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

/** Take this before a request. It closes the dialog that is open now, and none that has opened since. */
export function dialogCloser() {
  const sender = current;
  return () => {
    if (current === sender) closeDialog();
  };
}

/**
 * Take this before a request. It opens a dialog, unless the user has since opened, closed or asked for one.
 * @returns {typeof openDialog}
 */
export function dialogOpener() {
  const [sender, turn] = [current, ++askedFor];
  return (...dialog) => {
    if (current === sender && askedFor === turn) openDialog(...dialog);
  };
}

/**
 * As `act`, and the dialog that asked closes unless the work is refused.
 * @param {() => Promise<unknown>} work
 */
export function actAndClose(work) {
  const close = dialogCloser();
  return act(() => work().then(close));
}

/**
 * Repeats `work` for as long as the dialog that is open now stays open.
 * @param {number} everyMs
 * @param {() => unknown} work
 * @param {(why: string) => void} [refused]
 */
export async function repeatWhileOpen(everyMs, work, refused) {
  const dialog = currentDialog();
  while (currentDialog() === dialog) {
    await attempt(work, refused);
    await new Promise((resume) => setTimeout(resume, everyMs));
  }
}

/**
 * A dialog's button for what cannot be undone. Its first tap only asks.
 * @param {string} verb
 * @param {() => unknown} work
 * @param {string} [what] Tells it from the dialog's other such buttons, as does `id` if that is not enough.
 */
export function twoTapButton(verb, work, what, id = what ?? verb) {
  /** @param {string} [tapped] */
  const note = (tapped) => current && (current.tappedOnce = tapped);
  if (current?.tappedOnce !== id)
    return button(verb, () => note(id), { "aria-label": what && `${verb} ${what}` });
  return primary(`${verb} now`, () => {
    note();
    return work();
  });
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
