// Each side's chances before a showdown. Rows come one by one, and stop coming if the set-up changes.

import { act } from "../controls/api.js";
import { el, refresh } from "../controls/view.js";
import { button, listed, note } from "../controls/widgets.js";
import { ask } from "./desk.js";

let odds = null;

async function reckon(setup) {
  const mine = (odds = { key: JSON.stringify(setup), rows: [], options: 1 });
  try {
    while (odds === mine && mine.rows.length < mine.options && location.hash === "#setup") {
      const { options, row } = await ask("POST", "odds", { setup, option: mine.rows.length });
      mine.options = options;
      mine.rows.push(row);
      refresh();
    }
  } finally {
    if (odds === mine && mine.rows.length < mine.options) odds = null;
  }
}

function rowView({ label, sides, nobody, undecided }) {
  const shares = [
    ...sides.map(({ names, wins }) => [listed(names), wins]),
    ["Nobody left", nobody],
    ["Undecided", undecided],
  ];
  const share = ([who, percent]) => [
    el("dt", {}, who),
    el("dd", { style: { "--share": `${percent}%` } }, `${Math.round(percent)}%`),
  ];
  return el(
    "div.odds",
    {},
    el("h3", {}, label),
    el("dl", {}, shares.filter(([, percent], place) => place < sides.length || percent >= 0.5).map(share)),
  );
}

export function oddsView(setup) {
  if (odds?.key !== JSON.stringify(setup)) odds = null;
  if (!odds) return [el("h2", {}, "The odds"), button("Work out the odds", () => act(() => reckon(setup)))];
  const waiting = odds.rows.length < odds.options;
  return [
    el("h2", {}, "The odds"),
    note(
      "Who is left standing after one round. Each figure comes from playing it thousands of times, and is good to two points.",
    ),
    odds.rows.map(rowView),
    el("p.note", { role: "status" }, waiting && "Playing it out…"),
  ];
}
