// A die, drawn with its top face showing.

import { el } from "./render.js";

// Each shape is its outline, then the edges of the face that holds the number.
/** @type {Record<number, [string, string]>} */
const SHAPES = {
  4: ["M50 6 97 88H3Z", ""],
  6: ["M20 8H80Q92 8 92 20V80Q92 92 80 92H20Q8 92 8 80V20Q8 8 20 8Z", ""],
  8: ["M50 3 91 27V73L50 97 9 73V27Z", "M50 3 91 73H9Z"],
  10: ["M50 3 96 40V62L50 97 4 62V40Z", "M50 3 81 64 50 81 19 64ZM4 62 19 64M96 62 81 64M50 81V97"],
  12: ["M50 3 78 12 95 36V64L78 88 50 97 22 88 5 64V36L22 12Z", "M50 16 83 40 70 79H30L17 40Z"],
  20: ["M50 2 92 26V74L50 98 8 74V26Z", "M50 14 85 72H15ZM50 2V14M92 74 85 72M8 74 15 72"],
};
const INK = "#2a160d";
const BONE = "#fbf0d5";
/** @type {Partial<Record<Api.Die["role"], [body: string, mark: string]>>} */
const COLOURS = { draw: ["#961b12", BONE], tens: ["#e9c06c", INK] };

/**
 * `value` may be null, for a die that is still to be thrown.
 * @param {Api.Die} die
 * @param {number | null} value
 */
export function die({ sides, role }, value) {
  const [outline, facet] = SHAPES[sides] ?? SHAPES[6];
  const [body, mark] = COLOURS[role] ?? [BONE, INK];
  const kind = role === "plain" ? `d${sides}` : `${role} die`;
  const face = value === null ? "?" : String(value).padStart(role === "tens" ? 2 : 1, "0");
  const size = (face.length > 1 ? 36 : 46) * (sides === 6 ? 1.2 : 1);
  return el(
    "svg.die",
    { viewBox: "0 0 100 100", role: "img", "aria-label": value === null ? kind : `${kind}: ${face}` },
    el("path", { d: outline, fill: body, stroke: INK, "stroke-width": 4, "stroke-linejoin": "round" }),
    facet && el("path", { d: facet, fill: "none", stroke: mark, "stroke-width": 2, opacity: 0.3 }),
    el(
      "text",
      {
        x: 50,
        y: (sides === 4 ? 62 : 51) + size * 0.37,
        fill: mark,
        "font-size": size,
        "font-family": "Alfa Slab One, serif",
        "font-weight": 400,
        "text-anchor": "middle",
      },
      face,
    ),
  );
}
