// No control acts on a tap or a key that was meant for what stood there before.
//
// A control that takes another's place or focus, or changes its words, is deaf for a moment: longer than a
// double tap, and about as long as a person needs to read it. Controls inside one `data-continuous` element,
// such as the pad for one throw, replace each other freely, so quick typing is never slowed.
// A control that asks the table for something is deaf until a moment after the reply.

const SETTLE_MS = 350;
const LONGEST_WAIT_MS = 5000; // For a reply. After it the user may try again.
const CONTROLS = "button:enabled, a[href], summary, label";

/** @typedef {{ control: Element, box: DOMRect, words: string, group: Element | null }} Spot */

/** @type {(Spot & { until: number })[]} Where controls stood until a moment ago. */
let vacated = [];
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** The controls that a finger could reach now. */
function survey() {
  /** @type {Map<Element, Spot>} */
  const spots = new Map();
  for (const control of (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS)) {
    if (control.matches("details:not([open]) > :not(summary) *")) continue;
    const box = control.getBoundingClientRect();
    if (!box.width || box.bottom < 0 || box.top > innerHeight) continue;
    const words = control.getAttribute("aria-label") ?? control.textContent ?? "";
    spots.set(control, { control, box, words, group: control.closest("[data-continuous]") });
  }
  return spots;
}

/** @type {(one: Spot, other: Spot) => boolean} */
const meanTheSame = (one, other) =>
  (one.control === other.control && one.words === other.words) || (!!one.group && one.group === other.group);

/** @type {(one: Spot, other: Spot | undefined) => boolean} */
const unchanged = (one, other) =>
  one.words === other?.words && one.box.x === other.box.x && one.box.y === other.box.y;

/** @type {(one: DOMRect, other: DOMRect) => boolean} */
const overlap = (one, other) =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
  Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;

/**
 * The theme lets no pointer reach a control with `data-settling`.
 * @param {Element} control
 * @param {number} [ms]
 */
function deafen(control, ms = SETTLE_MS) {
  control.setAttribute("data-settling", "");
  clearTimeout(timers.get(control));
  timers.set(
    control,
    setTimeout(() => control.removeAttribute("data-settling"), ms),
  );
}

/**
 * Keeps a second tap from repeating what the first began.
 * @param {Element | null} control
 * @param {unknown} work What its handler returned. Only a promise is waited for.
 */
export function deafDuring(control, work) {
  if (!control || !(work instanceof Promise)) return;
  deafen(control, LONGEST_WAIT_MS);
  work.finally(() => deafen(control));
}

/**
 * Runs anything that may move, replace or reword controls.
 * @param {() => void} change
 */
export function guardingTaps(change) {
  const before = survey();
  const hadFocus = document.activeElement && before.get(document.activeElement);
  change();
  const [after, now] = [survey(), performance.now()];
  vacated = vacated.filter(({ until }) => until > now);
  for (const old of before.values()) {
    if (!unchanged(old, after.get(old.control))) vacated.push({ ...old, until: now + SETTLE_MS });
  }
  for (const spot of after.values()) {
    // A control that is itself `data-continuous`, such as a cup, may move and grow, so no slam is lost.
    if (spot.group === spot.control && before.has(spot.control)) continue;
    const arrived = !unchanged(spot, before.get(spot.control));
    const tookPlace = arrived && vacated.some((old) => overlap(old.box, spot.box) && !meanTheSame(old, spot));
    const tookFocus = hadFocus && spot.control === document.activeElement && !meanTheSame(hadFocus, spot);
    if (tookPlace || tookFocus) deafen(spot.control);
  }
}

addEventListener(
  "keydown",
  (event) => {
    if (!(event.target instanceof Element) || (event.key !== "Enter" && event.key !== " ")) return;
    const held = event.repeat && event.key === "Enter" && !event.target.matches("textarea");
    if (!held && !event.target.hasAttribute("data-settling")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
