// Small turns of phrase.

const LIST = new Intl.ListFormat("en-GB");

export const listed = (names) => LIST.format(names);

/** verb(["Ed"], "hold") is "Ed holds". */
export const verb = (names, stem) => `${listed(names)} ${stem}${names.length === 1 ? "s" : ""}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A gap and its error in one unit. The error is rounded up, so that it never claims too much. */
export function gapOf({ gap_ms, uncertainty_ms }) {
  const [unit, per, places] = gap_ms >= 1000 ? ["s", 1000, 3] : ["ms", 1, 1];
  const error = Math.ceil((uncertainty_ms / per) * 10 ** places) / 10 ** places;
  return { gap: `${(gap_ms / per).toFixed(places)} ${unit}`, error: `± ${error.toFixed(places)}` };
}

/** How much to shrink a text to fit a line of so many letters. Rather than go below `floor`, it takes two. */
export function fit(text, letters, floor = 0) {
  const longest = Math.max(...text.split(/[\s-]/).map((word) => word.length));
  const oneLine = letters / text.length;
  const scale = oneLine >= floor ? oneLine : Math.min(floor, 1.7 * oneLine, letters / longest);
  return Number(Math.max(0.36, Math.min(1, scale)).toFixed(2));
}
