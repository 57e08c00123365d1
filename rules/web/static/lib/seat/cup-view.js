// A cup on the screen, and the presses that work it.

import { el } from "../render.js";
import { button, warning } from "../widgets.js";
import { cupWords } from "./cup-words.js";

/** @import { Cup } from "./cup.js" */
/** @import { PageHub } from "./hub.js" */
/** @import { PlayerLink } from "./player-link.js" */

/** @typedef {(hub: PageHub, cup: Cup | undefined, event: Event) => void} CupAction */

/** @type {CupAction} */
export const press = (hub, cup, event) => hub.handle(cup, (it) => it.press(...hub.clock.timeOf(event)));
/** @type {CupAction} */
export const release = (hub, cup, event) => hub.handle(cup, (it) => it.release(...hub.clock.timeOf(event)));

const art = () =>
  el(
    "svg.leather",
    { viewBox: "0 0 100 100", "aria-hidden": "true" },
    el("path", { d: "M17 16H83L74 88Q50 96 26 88Z", fill: "#8a4b24", stroke: "#1c0f0c", "stroke-width": 3 }),
    el("path", { d: "M66 22H80L72 86 62 89Z", fill: "#1c0f0c", opacity: 0.22 }),
    el("path", {
      d: "M21 31Q50 40 79 31M27 80Q50 87 73 80",
      fill: "none",
      stroke: "#f3e2bb",
      "stroke-width": 1.6,
      "stroke-dasharray": "3 3",
    }),
    el("path", { d: "M50 46 54 56H64L56 62 59 72 50 66 41 72 44 62 36 56H46Z", fill: "#ffc655" }),
    el("ellipse", { cx: 50, cy: 16, rx: 33, ry: 9, fill: "#2a160d", stroke: "#c98a4b", "stroke-width": 4 }),
  );

/** @param {PlayerLink} link @param {Cup} cup @param {string} [key] */
export function cupView(link, cup, key) {
  const [hub, duel] = [link.hub, link.gameAt(cup.seat)];
  const player = link.playerAt(cup.seat);
  const [headline, detail] = cupWords(link, cup, key);
  /** @param {CupAction} action @returns {(event: KeyboardEvent) => void} */
  const onKey = (action) => (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) action(hub, cup, event);
  };
  return el(
    "button.cup",
    {
      type: "button",
      key: cup.seat,
      "data-stance": player && !duel?.outcome ? cup.stance : "idle",
      "data-rattling": cup.rattling || undefined,
      "data-continuous": true,
      onPointerDown: (event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        press(hub, cup, event);
      },
      onPointerUp: (event) => release(hub, cup, event),
      onPointerCancel: () => hub.handle(cup, () => cup.cancel()),
      onKeyDown: onKey(press),
      onKeyUp: onKey(release),
      onContextMenu: (event) => event.preventDefault(),
      // A screen reader or a switch sends a bare click.
      onClick: (event) =>
        event.detail === 0 &&
        !("pointerType" in event && event.pointerType) &&
        [press, release].map((it) => it(hub, cup, event)),
    },
    art(),
    el(
      "span.words",
      { "aria-live": "polite" },
      key && player && el("span.whose", {}, player.name),
      el("strong", {}, headline),
      el("span.detail", {}, detail),
    ),
  );
}

/**
 * Why the cups cannot be trusted to work just now, if they cannot.
 * @param {PlayerLink} link
 */
export function linkWarning({ feed, displaced }) {
  if (displaced) {
    const takeBack = button("Play here", () => location.reload());
    return warning(["This seat is open in another tab. ", takeBack]);
  }
  return warning(feed.fault);
}
