// Coffins & Tombstones before an audience: the faces of its symbol dice.

import { el } from "../../lib/render.js";

/** @import { StageParts } from "../stage-parts.js" */

/** @type {Record<string, string>} */
const GLYPHS = {
  guns: "M14 32l6 4H88V46H56V54H48Q48 66 36 63L31 80H13Q14 58 24 48Z",
  tombstones: "M26 76V40a24 24 0 0 1 48 0V76H84V84H16V76ZM47 32V41H38V47H47V66H53V47H62V41H53V32Z",
  stars:
    "M47 14 39 38H12L34 55 26 82 45 68 50 56 42 47 50 36ZM55 16 61 38H88L66 55 74 82 52 66 56 55 49 47 56 37Z",
  clocks: "M50 16a34 34 0 1 0 .1 0ZM47 26H53V48L67 58 63 63 47 52Z",
  hats: "M8 48Q20 62 32 58L36 28Q43 22 50 29Q57 22 64 28L68 58Q80 62 92 48Q92 74 50 74T8 48Z",
};

/** @param {Record<string, number>} data @param {string} symbol */
function faces(data, symbol) {
  const face = () =>
    el(
      "svg.die",
      { viewBox: "0 0 100 100" },
      el("rect", { width: 100, height: 100, rx: 14, fill: symbol === "hats" ? "#35505a" : "#961b12" }),
      el("path", { d: GLYPHS[symbol], fill: "#fbf0d5", "fill-rule": "evenodd" }),
    );
  return Array.from({ length: data[symbol] ?? 0 }, face);
}

/**
 * The event's own words say the same, so these are for the eye alone.
 * @param {Api.NumberedEvent[]} events
 */
function symbols(events) {
  const data = events.findLast(({ kind }) => ["shot", "turn", "attack"].includes(kind))?.data;
  if (typeof data?.guns !== "number") return null;
  const [attack, defence] = [["guns", "tombstones", "stars", "clocks"], ["hats"]].map((kinds) => {
    const shown = kinds.flatMap((symbol) => faces(data, symbol));
    return shown.length ? el(".dice", null, shown) : el("small", null, "nothing");
  });
  return el(".loose", { "aria-hidden": "true" }, attack, el("small", null, "against"), defence);
}

/** @type {StageParts} */
export const coffinsStage = { storyPicture: symbols };
