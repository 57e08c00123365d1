// Each side's chances before a showdown. Rows come one by one, and stop coming if the set-up changes.

import { el, redraw } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { button, note } from "../../lib/widgets.js";
import { listed } from "../../lib/words.js";

/** @type {{ key: string, rows: Api.OddsRow[], options: number } | null} */
let odds = null;

/** @param {Api.SetupPreview["setup"]} setup */
async function fetchOdds(setup) {
  /** @type {NonNullable<typeof odds>} */
  const mine = { key: JSON.stringify(setup), rows: [], options: 1 };
  odds = mine;
  try {
    while (odds === mine && mine.rows.length < mine.options && location.hash === "#setup") {
      const { options, row } = await request("POST keeper/odds", {
        body: { setup, option: mine.rows.length },
      });
      mine.options = options;
      mine.rows.push(row);
      redraw();
    }
  } finally {
    if (odds === mine && mine.rows.length < mine.options) odds = null;
  }
}

/** @param {Api.OddsRow} row */
function rowView({ label, sides, nobody, undecided, standing }) {
  const shares = [
    ...sides.map(({ names, wins }) => ({ who: listed(names), percent: wins })),
    { who: "Nobody left", percent: nobody },
    { who: "Undecided", percent: undecided },
  ];
  // In a crowd no side wins in one round, so it is each fighter's own chance that tells.
  const each = Object.entries(standing).map(([who, percent]) => ({ who, percent }));
  /** @param {{ who: string, percent: number }} share */
  const share = ({ who, percent }) => [
    el("dt", {}, who),
    el("dd", { style: { "--share": `${percent}%` } }, `${Math.round(percent)}%`),
  ];
  return el(
    "div.odds",
    {},
    el("h3", {}, label),
    el("dl", {}, shares.filter(({ percent }, place) => place < sides.length || percent >= 0.5).map(share)),
    each.length > 2 && [note("Still standing"), el("dl", {}, each.map(share))],
  );
}

/** @param {Api.SetupPreview["setup"]} setup */
export function oddsView(setup) {
  if (odds?.key !== JSON.stringify(setup)) odds = null;
  if (!odds)
    return [el("h2", {}, "The odds"), button("Work out the odds", () => act(() => fetchOdds(setup)))];
  const waiting = odds.rows.length < odds.options;
  return [
    el("h2", {}, "The odds"),
    note(
      "Who has won after one round. Each figure comes from playing it thousands of times, and is good to two points.",
    ),
    odds.rows.map(rowView),
    el("p.note", { role: "status" }, waiting && "Playing it out…"),
  ];
}
