// Copies a few lines about a duel, for a chat.

import { el } from "../../lib/render.js";
import { act, LatestAnswer, Refusal, request } from "../../lib/request.js";

/**
 * A page on plain HTTP has no `navigator.clipboard`. The box goes beside the button, since all that is
 * outside an open dialog cannot be selected.
 * @param {string} text
 * @param {HTMLElement} pressed
 */
function copy(text, pressed) {
  const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  box.className = "unseen";
  pressed.after(box);
  box.focus({ preventScroll: true });
  box.setSelectionRange(0, text.length);
  const done = document.execCommand("copy");
  box.remove();
  pressed.focus();
  if (!done) throw new Refusal(`This browser will not copy. The summary is: ${text}`);
}

/** Fetches the summary beforehand, since a browser copies only in the instant of a tap. */
export class SummaryButton {
  /** @type {object | null} */
  #copied = null;
  #summary = new LatestAnswer((/** @type {{ duel: string, told: number }} */ { duel }) =>
    request("GET keeper/history/{duel}/summary", { params: { duel } }),
  );

  /** @param {string} duel @param {number} [told] Any count that changes when the duel does. */
  view(duel, told = 0) {
    const { value, current } = this.#summary.to({ duel, told });
    const ready = current ? value : null;
    /** @param {{ currentTarget: HTMLElement }} event */
    const onClick = ({ currentTarget }) =>
      act(() => {
        if (ready) copy(ready.text, currentTarget);
        this.#copied = ready;
      });
    const label = ready && this.#copied === ready ? "Copied" : "Copy summary";
    return el("button", { type: "button", disabled: !ready, onClick }, label);
  }
}
