// The big screen. Nobody touches it, so whatever does not fit takes its turn.

import { $ } from "../common/dom.js";
import { drawWith, el, patch } from "../controls/view.js";
import { doing, fastestView, leadersView } from "./boards.js";
import { bracketView } from "./bracket.js";
import { Poll } from "./poll.js";

const TURN_MS = 8000;
const MOST_MATCHES = 8; // In the first column.
const hall = new Poll("/hall/view", 1000);

function thisTurn(items, most) {
  const page = Math.floor(Date.now() / TURN_MS) % Math.ceil(items.length / most);
  return items.slice(page * most, (page + 1) * most);
}

const versus = (people) => people.map(({ name }) => name).join(" v ");

function tableView(table, matches) {
  const match = matches.find((it) => it.table === table.table && !it.winner && !it.missed);
  const [next] = table.queue;
  return el(
    "li",
    { "data-key": table.table, "data-doing": table.doing },
    el(
      "p.line",
      {},
      el("b.handle", {}, table.table),
      el("span.doing", {}, match ? "Bracket match" : doing(table)),
    ),
    el(
      "p.handle",
      {},
      versus(match?.sides ?? table.playing) ||
        (table.walk_up && table.doing === "free" ? "Step right up" : "–"),
    ),
    el("p.handle.waiting", {}, next ? `${table.queue.length} waiting, ${next.name} first` : "No queue"),
  );
}

function draw() {
  patch(
    $("header"),
    el("h1", {}, "Slamcup"),
    el("p", { role: "status" }, hall.fault ?? "Who is the fastest in the hall?"),
  );
  if (!hall.latest) return;
  const { tables, leaders, fastest, rounds } = hall.latest;
  const from = rounds.findIndex((matches) => matches.length <= MOST_MATCHES);
  // A large bracket is shown once it has narrowed. Until then the tables say who is called.
  const knockout = from >= 0 && rounds[from].some((match) => match.sides.some(Boolean));
  const open = tables.filter((table) => table.walk_up);
  const most = knockout ? 5 : 10;
  $("main").className = knockout ? "knockout" : "";
  patch(
    $("main"),
    leadersView("Leaderboard", leaders, { most }),
    fastestView("Fastest draws", fastest, { most }),
    knockout && el("section.tree", { "aria-label": "The bracket" }, bracketView(rounds, { from })),
    el(
      "ul.tables",
      { "aria-label": "Tables" },
      thisTurn(open, knockout ? 5 : 6).map((table) => tableView(table, rounds.flat())),
    ),
  );
}

drawWith(draw);
