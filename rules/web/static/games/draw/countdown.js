// Draw!'s totals, and its shots in the order that they are fired.

import { SHOT_RESULTS } from "../../lib/audience/headline.js";
import { classes, el } from "../../lib/render.js";
import { fit } from "../../lib/words.js";
import { dataOf } from "./events.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { DrawEvents, Shot, Total } from "./events.js" */

const MOST_TOTALS = 6;
const MOST_SHOTS = 5;

/** @param {ToldDuel} told */
export function totalsPanel({ draw, phase, round }) {
  if (!draw?.slammed.length || phase !== "telling") return null;
  const [found] = dataOf(round, "totals");
  return el(
    "div",
    { id: "totals" },
    el(
      "section.panel.paper",
      { key: found ? "known" : "covered" },
      draw.slammed.length > 1
        ? el("h3", null, "The totals ", el("small", null, "decide who fires first"))
        : el("h3", null, "The total ", el("small", null, "is when the shot comes")),
      found
        ? totalsTable(found)
        : el("p.covered", null, "Quick Draw, plus a die that is still under the cup"),
    ),
  );
}

/** @param {DrawEvents["totals"]} data */
function totalsTable({ totals, leaders }) {
  const bell = totals.some(({ bonus }) => bonus);
  /** @param {Total} total */
  const line = ({ name, quick_draw, die, bonus, total }) =>
    el(
      leaders.includes(name) ? "tr.leads" : "tr",
      null,
      el("th.who", { scope: "row", style: { "--fit": Math.max(0.75, fit(name, 13)) } }, name),
      el("td", null, quick_draw),
      el("td", null, `+ ${die}`),
      bell && el("td", null, bonus ? `+ ${bonus}` : ""),
      el("td.total", null, el("b", null, total)),
    );
  const heads = ["Who", "Quick Draw", "Die", bell && "Bell", "Total"];
  return el(
    "table",
    { style: { "--rows": Math.min(totals.length, MOST_TOTALS) } },
    el(
      "tr",
      null,
      heads.map((head) => head && el("th", { scope: "col" }, head)),
    ),
    totals.slice(0, MOST_TOTALS).map(line),
  );
}

/** @param {ToldDuel} told */
export function shotTickets({ draw, round }) {
  const hits = dataOf(round, "damage");
  const tickets = dataOf(draw ? round : [], "shot", "held").map((shot, place) => {
    const hit = hits.find(({ by, number }) => by === shot.by && number === shot.number);
    return el("li", { key: place }, ticket(shot, hit?.damage));
  });
  const spacing = classes({ crowded: tickets.length > 3, roomy: tickets.length < 3 });
  return el("ol", { id: "shots", class: spacing, "aria-label": "The countdown" }, tickets.slice(-MOST_SHOTS));
}

/** @param {Shot} shot @param {number} [damage] */
function ticket({ by, at, count, phase, aimed, roll, needs, result }, damage) {
  const when = count ?? (phase === "third shots" ? "3rd" : aimed ? "Aim" : "Late");
  const word = SHOT_RESULTS[result ?? ""] ?? "Held";
  return el(
    ".ticket",
    { class: classes({ lands: result === "hit" || result === "impale", long: `${by}${at}`.length > 25 }) },
    el("b.count", { style: { "--fit": fit(String(when), 2.2) } }, when),
    el("p.who", null, el("b", null, by), at && el("span", null, ` at ${at}`)),
    el("strong", { style: { "--fit": fit(word, 9) } }, word),
    typeof roll === "number" &&
      el("p.odds", null, "Rolled ", el("b", null, roll), ", needed ", el("b", null, `≤ ${needs}`)),
    damage !== undefined && el("b.damage", null, `−${damage}`, el("span.unseen", null, " hit points")),
  );
}
