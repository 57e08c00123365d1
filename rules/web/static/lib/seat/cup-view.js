// A cup on the screen: what it tells its player to do, and the presses that work it.

import { askedIn } from "../asks/answers.js";
import { el } from "../render.js";
import { button, warning } from "../widgets.js";
import { listed } from "../words.js";

/** @import { Cup } from "./cup.js" */
/** @import { PageHub } from "./hub.js" */
/** @import { PlayerLink } from "./player-link.js" */

/** @param {Event} event */
const stamp = (event) => event.timeStamp / 1000;

/** @typedef {(hub: PageHub, cup: Cup | undefined, event: Event) => void} CupAction */

/** @type {CupAction} */
export const press = (hub, cup, event) => hub.handle(cup, (it) => it.press(stamp(event)));
/** @type {CupAction} */
export const release = (hub, cup, event) => hub.handle(cup, (it) => it.release(stamp(event)));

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

/** @param {Api.Duel} duel @param {string} slam */
function facedownWords(duel, slam) {
  if (duel.phase === "window") {
    return [`${slam} to outdraw!`, "Or keep still, to wait and aim."];
  }
  if (duel.phase === "stalled") return ["Hold on", "The Keeper is ruling on this draw."];
  if (!duel.asks.some((asking) => asking.race?.bell)) return [`${slam} to draw`, "Whenever you dare."];
  return duel.bell_rung ? ["Draw!", `${slam} now!`] : ["Wait for the bell", `Then ${slam.toLowerCase()}.`];
}

/**
 * A headline, and a line under it. `key` is the letter that works the cup, if one does.
 * @param {Cup} cup
 * @param {Api.Duel | null} duel
 * @param {Api.Player | undefined} player
 * @param {string} [key]
 */
function words(cup, duel, player, key) {
  const [hold, tap] = key ? [`Hold ${key}`, `Tap ${key}`] : ["Hold", "Tap"];
  const slam = cup.onPad ? "Slam" : cup.rattling ? "Let go" : tap;
  const due = duel?.asks.find((asking) => asking.throw?.who === player?.name);
  if (!duel || !player) return ["No fight yet", "This cup is free."];
  // The stage above a keyboard's cups is still telling the tale, so they must not give away its end.
  if (duel.outcome && key) return ["Holster up", "Watch the street. Then R for a rematch."];
  if (duel.outcome)
    return [duel.outcome.winners.includes(player.name) ? "You win" : "It's over", duel.outcome.text];
  if (due && due.by !== "cup") return ["Show your dice", `For ${askedIn(due).label}.`];
  if (due && player.tray) return ["Show your dice", `In the tray, for ${askedIn(due).label}.`];
  switch (cup.stance) {
    case "rattle":
      if (cup.onPad) return ["Knock on your pad", "Once your dice are in the cup."];
      return [`${hold} to rattle`, "That puts you in the facedown."];
    case "ready":
      return ["Ready", duel.waiting_on.length ? `Waiting for ${listed(duel.waiting_on)}.` : "Steady now."];
    case "live":
      if (cup.order?.race) return facedownWords(duel, slam);
      return due
        ? [`${slam} to throw`, `For ${askedIn(due).label}.`]
        : ["You're waiting", "Your shot comes last."];
    case "down":
      return [cup.onPad ? "Lift your cup" : `${tap} to lift`, "Your dice are under the cup."];
    default:
      return ["Stand by", "Nothing to do just now."];
  }
}

/** @param {PlayerLink} link @param {Cup} cup @param {string} [key] */
export function cupView(link, cup, key) {
  const [hub, duel] = [link.hub, link.gameAt(cup.seat)];
  const player = link.playerAt(cup.seat);
  const [headline, detail] = words(cup, duel, player, key);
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
