// The browser's tray on the screen: its live view, its advice and its controls.

import { el } from "../render.js";
import { button, labelled, menu, note, row, warning } from "../widgets.js";

/** @import { Options } from "../widgets.js" */
/** @import { BrowserTray } from "./tray.js" */

/** @param {number} share */
const percent = (share) => `${share * 100}%`;

/**
 * It is never mirrored, so that its halves are the ones that the table reads.
 * @param {BrowserTray} tray
 */
export function liveView({ stream, state }) {
  const places = state?.places ?? [];
  /** @param {HTMLVideoElement | null} node */
  const ref = (node) => {
    if (node && node.srcObject !== stream) node.srcObject = stream;
  };
  // With nothing wanted the dice are seldom looked for, and their rings would lag.
  const dice = places.some((place) => place.wanted) ? (state?.dice ?? []) : [];
  return (
    stream &&
    el(
      "span.live",
      { role: "img", "aria-label": "What the camera sees" },
      el("video", { ref, autoplay: true, muted: true, playsinline: true }),
      dice.map(({ x, y, radius, sure }) =>
        el(sure ? "i.ring" : "i.ring.unsure", {
          style: { left: percent(x), top: percent(y), width: percent(2.2 * radius) },
        }),
      ),
      places.map(
        ({ who, half, read }) => half && el(`span.half.${half}`, {}, el("b", {}, read ? `${who} ✓` : who)),
      ),
    )
  );
}

/**
 * Why it cannot read, or what would help it to.
 * @param {BrowserTray} tray
 */
export function trayAdvice({ fault, stream, state }) {
  if (fault) return warning(stream ? fault : `${fault} Or photograph each throw.`);
  return state?.advice && el("p.advice", { role: "status" }, state.advice);
}

/** @param {BrowserTray} tray */
export function trayControls(tray) {
  if (!tray.stream) return button("Read dice with this camera", () => tray.start());
  /** @type {Options<string | null>} */
  const cameras = tray.cameras.map(({ deviceId, label }, at) => [deviceId, label || `Camera ${at + 1}`]);
  return [
    note("Point it down at a plain, well-lit table, from about a forearm's length."),
    cameras.length > 1 &&
      labelled(
        "Camera",
        menu(cameras, tray.choices.camera, (camera) => tray.start(camera)),
      ),
    row(
      tray.state?.places.some((place) => place.half) && button("Swap halves", () => tray.swapHalves()),
      button("Turn the camera off", () => tray.stop()),
    ),
  ];
}
