// No control acts on a tap or a key that was meant for what stood there before.
//
// A control that takes another's place or focus, or changes its words, is deaf for a moment: longer than a
// double tap, and about as long as a person needs to read it. Controls inside one `data-continuous` element,
// such as the pad for one throw, replace each other freely, so quick typing is never slowed.
// A control that asks the table for something is deaf until a moment after the reply.
// A control that is only nudged stays live, but for the edge that has slid over another's place. A press that
// has begun on a control ends on it, wherever it moves to.

const SETTLE_MS = 350;
const LONGEST_WAIT_MS = 5000; // For a reply. After it the user may try again.
const CONTROLS = "button, a[href], summary, label";

/** @typedef {{ control: Element, box: DOMRect, words: string, group: Element | null }} Spot */

/** @type {(Spot & { until: number, next?: Spot })[]} Where controls stood until a moment ago, and went. */
let vacated = [];
/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();
/** @type {{ control: Element, pointer: number } | null} The press in progress. */
let press = null;
let staleClick = false;

/** @param {Element} control @returns {Spot} */
const spotOf = (control) => ({
  control,
  box: control.getBoundingClientRect(),
  words: control.getAttribute("aria-label") ?? control.textContent ?? "",
  group: control.closest("[data-continuous]"),
});

/** The controls that are in sight now. */
function survey() {
  /** @type {Map<Element, Spot>} */
  const spots = new Map();
  for (const control of (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS)) {
    if (control.matches("details:not([open]) > :not(summary) *")) continue;
    const spot = spotOf(control);
    if (spot.box.width && spot.box.bottom >= 0 && spot.box.top <= innerHeight) spots.set(control, spot);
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

/** @type {(box: DOMRect, x: number, y: number) => boolean} */
const covers = (box, x, y) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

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
    const next = after.get(old.control);
    if (!unchanged(old, next)) vacated.push({ ...old, until: now + SETTLE_MS, next });
  }
  for (const spot of after.values()) {
    const old = before.get(spot.control);
    const tookFocus = hadFocus && spot.control === document.activeElement && !meanTheSame(hadFocus, spot);
    // A control that is itself `data-continuous`, such as a cup, may move and grow, so no slam is lost.
    if (old && spot.group === spot.control) continue;
    if (press?.control === spot.control && old && meanTheSame(old, spot)) {
      if (!unchanged(old, spot)) spot.control.setPointerCapture(press.pointer);
    } else if (tookFocus || tookPlace(spot, old)) deafen(spot.control);
  }
}

/** @param {Spot} spot @param {Spot} [old] The same control, before the change. */
function tookPlace(spot, old) {
  const { x, y, width, height } = spot.box;
  if (old && meanTheSame(old, spot) && covers(old.box, x + width / 2, y + height / 2)) return false;
  return vacated.some((other) => overlap(other.box, spot.box) && !meanTheSame(other, spot));
}

/**
 * Whether a nudge, and not a scroll, has only just brought the control under this point, where another stood.
 * @param {Element} control @param {PointerEvent} event
 */
function slidUnder(control, { clientX, clientY }) {
  const recent = vacated.filter(({ until }) => until > performance.now());
  const spot = spotOf(control);
  const nudged = recent.some((old) => old.control === control && unchanged(spot, old.next));
  if (!nudged || control.matches("[data-continuous]")) return false;
  const stoodHere = recent.filter(({ box }) => covers(box, clientX, clientY));
  return stoodHere.length > 0 && !stoodHere.some((old) => meanTheSame(old, spot));
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

addEventListener(
  "pointerdown",
  (event) => {
    const control = event.target instanceof Element && event.target.closest(CONTROLS);
    staleClick = !!control && slidUnder(control, event);
    // A label's own box or menu must keep its pointer.
    press = control && !control.matches("label") ? { control, pointer: event.pointerId } : null;
  },
  true,
);
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (press = null), true);
addEventListener("click", (event) => staleClick && event.detail > 0 && ignore(event), true);

addEventListener(
  "keydown",
  (event) => {
    if (!(event.target instanceof Element) || (event.key !== "Enter" && event.key !== " ")) return;
    const held = event.repeat && event.key === "Enter" && !event.target.matches("textarea");
    if (held || event.target.hasAttribute("data-settling")) ignore(event);
  },
  true,
);
