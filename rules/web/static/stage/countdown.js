// Draw!'s totals, and its shots in the order that they are fired.

import { $, el, redraw } from "../common/dom.js";
import { RESULTS } from "../show/headline.js";
import { fit } from "../show/words.js";
import { redrawEach } from "./keyed.js";

const MOST_TOTALS = 6;
const MOST_SHOTS = 5;

export function drawCountdown(view) {
  const round = view?.draw ? view.round : [];
  const totals = round.find(({ kind }) => kind === "totals")?.data;
  const due = Boolean(view?.draw?.slammed.length) && view.phase === "telling";
  redraw($("#totals"), due && (totals ?? {}), (data) => data && panel(data));

  const hits = round.filter(({ kind }) => kind === "damage").map(({ data }) => data);
  const shots = round
    .filter(({ kind }) => kind === "shot" || kind === "held")
    .map(({ data }, place) => {
      const damage = hits.find(({ by, number }) => by === data.by && number === data.number)?.damage;
      return { ...data, place, damage };
    });
  $("#shots").className = shots.length > 3 ? "crowded" : shots.length < 3 ? "roomy" : "";
  redrawEach(
    $("#shots"),
    shots.slice(-MOST_SHOTS),
    ({ place }) => String(place),
    () => el("li"),
    ticket,
  );
}

function panel({ totals, leaders }) {
  const bell = totals?.some(({ bonus }) => bonus);
  const row = ({ name, quick_draw, die, bonus, total }) =>
    el(
      `tr${leaders.includes(name) ? ".leads" : ""}`,
      null,
      el("th.who", { scope: "row" }, name),
      [quick_draw, `+ ${die}`, bell && (bonus ? `+ ${bonus}` : "")].map(
        (n) => n !== false && el("td", null, n),
      ),
      el("td.total", null, el("b", null, total)),
    );
  const heads = ["Who", "Quick Draw", "Die", bell && "Bell", "Total"].filter(Boolean);
  return el(
    "section.panel.paper",
    null,
    el("h3", null, "The totals ", el("small", null, "decide who fires first")),
    totals
      ? el(
          "table",
          { style: { "--rows": Math.min(totals.length, MOST_TOTALS) } },
          el(
            "tr",
            null,
            heads.map((head) => el("th", { scope: "col" }, head)),
          ),
          totals.slice(0, MOST_TOTALS).map(row),
        )
      : el("p.covered", null, "Quick Draw, plus a die that is still under the cup"),
  );
}

function ticket({ by, at, count, phase, aimed, roll, needs, result, damage }) {
  const when = count ?? (phase === "third shots" ? "3rd" : aimed ? "Aim" : "Late");
  const word = RESULTS[result] ?? "Held";
  const lands = result === "hit" || result === "impale";
  return el(
    `.ticket${lands ? ".lands" : ""}${`${by}${at}`.length > 25 ? ".long" : ""}`,
    null,
    el("b.count", { style: { "--fit": fit(String(when), 2.2) } }, when),
    el("p.who", null, el("b", null, by), at && el("span", null, ` at ${at}`)),
    el("strong", { style: { "--fit": fit(word, 9) } }, word),
    typeof roll === "number" &&
      el("p.odds", null, "Rolled ", el("b", null, roll), ", needed ", el("b", null, `≤ ${needs}`)),
    damage !== undefined && el("b.damage", null, `−${damage}`, el("span.unseen", null, " hit points")),
  );
}
