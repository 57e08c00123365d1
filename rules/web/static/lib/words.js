// Small turns of phrase.

export const LONGEST_NAME = 40; // Of a fighter.

const LIST = new Intl.ListFormat("en-GB");

/** @param {Iterable<string>} names */
export const listed = (names) => LIST.format(names);

/**
 * verb(["Ed"], "hold") is "Ed holds".
 * @param {string[]} names
 * @param {string} stem
 */
export const verb = (names, stem) => `${listed(names)} ${stem}${names.length === 1 ? "s" : ""}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A gap and its error in one unit. The error is rounded up, so that it never claims too much.
 * @param {Api.Verdict} verdict
 */
export function gapOf({ gap_ms, uncertainty_ms }) {
  if (gap_ms === null || uncertainty_ms === null) return null;
  const [unit, per, places] = gap_ms >= 1000 ? ["s", 1000, 3] : ["ms", 1, 1];
  const error = Math.ceil((uncertainty_ms / per) * 10 ** places) / 10 ** places;
  return { gap: `${(gap_ms / per).toFixed(places)} ${unit}`, error: `± ${error.toFixed(places)}` };
}

/**
 * How much to shrink a text to fit a line of so many letters. Rather than go below `floor`, it takes two.
 * @param {string} text
 * @param {number} letters
 */
export function fit(text, letters, floor = 0) {
  const longest = Math.max(...text.split(/[\s-]/).map((word) => word.length));
  const oneLine = letters / text.length;
  const scale = oneLine >= floor ? oneLine : Math.min(floor, 1.7 * oneLine, letters / longest);
  return Number(Math.max(0.36, Math.min(1, scale)).toFixed(2));
}

/**
 * Hit points, with a true minus sign: "−1/11", or "−1 of 11".
 * @param {number[]} health Now, and at most.
 */
export const healthWords = ([now, most], between = "/") => `${now}${between}${most}`.replace("-", "−");

/** @param {number} unixTime */
export const dateAndTime = (unixTime) =>
  new Date(unixTime * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/**
 * What people call a seat: "Phone 2", "Key A", or "Red (pi)".
 * @param {string} id
 */
export function seatName(id) {
  const [hub, seat] = id.split("/");
  if (hub === "keyboard") return `Key ${seat.toUpperCase()}`;
  return /^phone-\d+$/.test(hub) ? capital(hub.replace("-", " ")) : `${capital(seat)} (${hub})`;
}
