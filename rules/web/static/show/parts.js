// Pieces that the stage and the overlay both draw.

import { die } from "../common/dice.js";
import { el, svg } from "../common/dom.js";
import { fit } from "./words.js";

export function banner({ big, small, mood }) {
  return el(
    `.banner.${mood ?? "calm"}`,
    null,
    el("h2", { style: { "--fit": fit(big, 16.5, 0.55) } }, big),
    small && el("p", { style: { "--fit": fit(small, 62, 0.8) } }, small),
  );
}

export function health(card) {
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

export const dice = (thrown, values) =>
  el(
    ".dice",
    { style: { "--many": thrown.dice.length } },
    thrown.dice.map((one, n) => die(one, values?.[n] ?? null)),
  );

/** A percentile throw as one number. */
export const rollOf = ({ throw: { dice }, value }) =>
  dice[0].role === "tens" ? value[0] + value[1] || 100 : null;

export function cup() {
  return svg(
    "svg.cup",
    {
      viewBox: "0 0 60 64",
      "aria-hidden": "true",
      stroke: "#1c0f0c",
      "stroke-width": 2.5,
      "stroke-linejoin": "round",
    },
    svg("path", { d: "M8 10H52L45 60H15Z", fill: "#a5602c" }),
    svg("path", { d: "M39 12H51L44 59H35Z", fill: "#7c431d", stroke: "none" }),
    svg("path", { d: "M5 4H55V14H5Z", fill: "#d99a4e" }),
    svg("path", {
      d: "M14 21H46M18 52H42",
      stroke: "#f3e2bb",
      "stroke-width": 1.6,
      "stroke-dasharray": "3 3",
    }),
    svg("path", {
      d: "M30 28l2.4 6H39l-5.2 4 2 6.5L30 41l-5.8 3.5 2-6.5-5.2-4h6.6Z",
      fill: "#ffc655",
      stroke: "none",
    }),
  );
}
