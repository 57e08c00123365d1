// Pieces that the stage and the overlay both draw.

import { die } from "../die.js";
import { el } from "../render.js";
import { fit } from "../words.js";

/** @import { Headline } from "./headline.js" */

/** @param {Headline} headline */
export function banner({ big, small, mood }) {
  return el(
    `.banner.${mood ?? "calm"}`,
    { key: `${big} ${small}` },
    el("h2", { style: { "--fit": fit(big, 16.5, 0.55) } }, big),
    small && el("p", { style: { "--fit": fit(small, 62, 0.8) } }, small),
  );
}

/** @param {Api.Card} card */
export function healthBar(card) {
  if (!card.health) return null;
  const [left, most] = card.health;
  const style = { "--left": Math.max(0, left / most), "--steps": most <= 24 ? most : 1 };
  return el(
    ".health",
    { style },
    el(".bar"),
    el("b", null, el("span.unseen", null, "Health "), `${Math.max(0, left)}/${most}`),
  );
}

/** @param {Api.Throw} thrown @param {number[] | null} values */
export const diceRow = (thrown, values) =>
  el(
    ".dice",
    { key: `${thrown.key} ${values}`, style: { "--many": thrown.dice.length } },
    thrown.dice.map((one, n) => die(one, values?.[n] ?? null)),
  );

export const CUP_ICON = el(
  "svg.cup",
  {
    viewBox: "0 0 60 64",
    "aria-hidden": "true",
    stroke: "#1c0f0c",
    "stroke-width": 2.5,
    "stroke-linejoin": "round",
  },
  el("path", { d: "M8 10H52L45 60H15Z", fill: "#a5602c" }),
  el("path", { d: "M39 12H51L44 59H35Z", fill: "#7c431d", stroke: "none" }),
  el("path", { d: "M5 4H55V14H5Z", fill: "#d99a4e" }),
  el("path", {
    d: "M14 21H46M18 52H42",
    stroke: "#f3e2bb",
    "stroke-width": 1.6,
    "stroke-dasharray": "3 3",
  }),
  el("path", {
    d: "M30 28l2.4 6H39l-5.2 4 2 6.5L30 41l-5.8 3.5 2-6.5-5.2-4h6.6Z",
    fill: "#ffc655",
    stroke: "none",
  }),
);
