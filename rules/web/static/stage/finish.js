// The photo finish: the first two slams side by side, with the gap and its error bar.

import { $, el, redraw } from "../common/dom.js";
import { cup } from "../show/parts.js";
import { holders } from "../show/view.js";
import { gapOf, listed, verb } from "../show/words.js";

export function drawFinish(view) {
  const shown = view?.draw && {
    draw: view.draw,
    verdict: view.verdict,
    held: holders(view),
    open: view.phase !== "telling",
  };
  redraw($("#slam"), shown, (data) => data && panel(data));
}

function panel({ draw, verdict, held, open }) {
  const timed = typeof verdict?.gap_ms === "number";
  const later = draw.slammed.slice(timed ? 2 : 1);
  const notes = [
    !verdict && "By the Keeper’s ruling.",
    timed && !draw.first && "Too close to call.",
    later.length > 0 && `${verb(later, "slam")} too.`,
    held.length > 0 && !open && `${verb(held, "hold")}, to take aim.`,
    draw.false_starts.length > 0 && `${listed(draw.false_starts)} jumped the bell.`,
  ].filter(Boolean);
  const lanes = timed ? close(draw, verdict) : alone(draw, verdict ? held : [], open);
  return el(
    "section.panel.paper",
    null,
    el("h3", null, "The slam ", el("small", null, "decides who must choose")),
    timed && el("p.gap", null, el("b", null, gapOf(verdict).gap), ` ${gapOf(verdict).error} apart`),
    el(".lanes", null, lanes),
    notes.length > 0 && el("p.note", null, notes.join(" ")),
  );
}

const lane = (name, style, ...marks) => [el("b.who", null, name), el(".track", { style }, marks)];

/** The first slam is the finish line, so all the doubt lies on the second. */
function close({ first, slammed }, { gap_ms: gap, uncertainty_ms: error, tolerance_ms: tolerance }) {
  const from = Math.min(-tolerance, gap - error);
  const span = Math.max(tolerance, gap + error, 0.1) - from;
  const at = (ms) => `${8 + (84 * (ms - from)) / span}%`;
  const line = { "--line": at(0), "--heat-from": at(-tolerance), "--heat-to": at(tolerance) };
  const bar = el("i.error", { style: { "--from": at(gap - error), "--to": at(gap + error) } });
  return [
    lane(slammed[0], { ...line, "--at": at(0) }, cup(), first && el("em", null, "first")),
    lane(slammed[1], { ...line, "--at": at(gap) }, cup(), bar),
  ];
}

function alone({ first, slammed }, held, open) {
  const line = { "--line": "8%", "--heat-from": "8%", "--heat-to": "8%", "--at": "8%" };
  return [
    slammed.length > 0 && lane(first ?? slammed[0], line, cup()),
    held.slice(0, 2).map((name) => lane(name, line, el("em", null, open ? "choosing…" : "holds"))),
  ];
}
