// The photo finish: the first two slams side by side, with the gap and its error bar.

import { CUP_ICON } from "../../lib/audience/parts.js";
import { holders } from "../../lib/audience/told-duel.js";
import { el } from "../../lib/render.js";
import { fit, gapOf, listed, verb } from "../../lib/words.js";

/** @import { RaceResult } from "../../lib/asks/answers.js" */
/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { Child } from "../../lib/render.js" */

/** @param {ToldDuel} told */
export function photoFinish(told) {
  const { draw, verdict } = told;
  if (!draw) return null;
  const [held, open] = [holders(told), told.phase !== "telling"];
  const timed = verdict && gapOf(verdict);
  const later = draw.slammed.slice(timed ? 2 : 1);
  const notes = [
    !verdict && "By the Keeper’s ruling.",
    timed && !draw.first && "Too close to call.",
    later.length > 0 && `${verb(later, "slam")} too.`,
    held.length > 0 && !open && `${verb(held, "hold")}, to take aim.`,
    draw.false_starts.length > 0 && `${listed(draw.false_starts)} jumped the bell.`,
  ].filter(Boolean);
  const panel = el(
    "section.panel.paper",
    { key: draw.slammed.length },
    el("h3", null, "The slam ", el("small", null, "decides who must choose")),
    timed && el("p.gap", null, el("b", null, timed.gap), ` ${timed.error} apart`),
    el(".lanes", null, timed ? twoSlams(draw, verdict) : oneSlam(draw, verdict ? held : [], open)),
    notes.length > 0 && el("p.note", null, notes.join(" ")),
  );
  return el("div", { id: "slam" }, panel);
}

/** @param {string} name @param {Record<string, string>} style @param {Child[]} marks */
const lane = (name, style, ...marks) => [
  el("b.who", { style: { "--fit": Math.max(0.8, fit(name, 14)) } }, name),
  el(".track", { style }, marks),
];

/**
 * The first slam is the finish line, so all the doubt lies on the second.
 * @param {RaceResult} draw
 * @param {Api.Verdict} verdict
 */
function twoSlams({ first, slammed }, verdict) {
  const [gap, error, tolerance] = [verdict.gap_ms ?? 0, verdict.uncertainty_ms ?? 0, verdict.tolerance_ms];
  const from = Math.min(-tolerance, gap - error);
  const span = Math.max(tolerance, gap + error, 0.1) - from;
  /** @param {number} ms */
  const at = (ms) => `${8 + (84 * (ms - from)) / span}%`;
  const line = { "--line": at(0), "--heat-from": at(-tolerance), "--heat-to": at(tolerance) };
  const bar = el("i.error", { style: { "--from": at(gap - error), "--to": at(gap + error) } });
  return [
    lane(slammed[0], { ...line, "--at": at(0) }, CUP_ICON, first && el("em", null, "first")),
    lane(slammed[1], { ...line, "--at": at(gap) }, CUP_ICON, bar),
  ];
}

/** @param {RaceResult} draw @param {string[]} held @param {boolean} open */
function oneSlam({ first, slammed }, held, open) {
  const line = { "--line": "8%", "--heat-from": "8%", "--heat-to": "8%", "--at": "8%" };
  return [
    slammed.length > 0 && lane(first ?? slammed[0], line, CUP_ICON),
    held.slice(0, 2).map((name) => lane(name, line, el("em", null, open ? "choosing…" : "holds"))),
  ];
}
