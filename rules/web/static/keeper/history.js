// Past duels, each with all that was said and the evidence for it.

import { TABLE } from "../common/feed.js";
import { act } from "../controls/api.js";
import { el } from "../controls/view.js";
import { button, listed, note, row } from "../controls/widgets.js";
import { reasons } from "./cards.js";
import { Derived, ask } from "./desk.js";
import { SOURCES, answerTitle, answerWords, evidenceView } from "./evidence.js";

// These calls only prompt or repeat an answer, which the record shows with its evidence.
const UNRECORDED = ["ready", "ask", "dice", "rolled", "over"];

const page = new Derived((before) => ask("GET", before ? `history?before=${before}` : "history"));
let turned = []; // The last duel of each newer page.

const when = (started) =>
  new Date(started * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function entryView({ answer, announcement: said }) {
  if (said)
    return (
      !UNRECORDED.includes(said.kind) &&
      el("li", { "data-kind": said.kind }, said.text, said.why.length > 0 && reasons(said.why))
    );
  const words = el(
    "p",
    {},
    `${answerTitle(answer)}: `,
    el("b", {}, answerWords(answer)),
    `, ${SOURCES[answer.source]}.`,
  );
  return el("li.given.stack.tight", {}, words, evidenceView(answer));
}

async function show(desk, duel) {
  const entries = await ask("GET", `history/${duel.id}`);
  const href = `${TABLE}keeper/history/${duel.id}/log.txt`;
  desk.open(duel.result, () => [
    note(`${duel.title}, ${when(duel.started)}`),
    row(
      el("a.button", { href, target: "_blank" }, "Open as text"),
      el("a.button", { href, download: `slamcup-${duel.id}.txt` }, "Save as text"),
    ),
    el("ol.record", {}, entries.map(entryView)),
  ]);
}

export function historyTab(desk) {
  const { value, error } = page.of(turned.at(-1), desk.duel?.id, desk.duel?.outcome?.text, desk.feed.online);
  const duels = value?.duels ?? [];
  const line = (duel) => {
    const words = el(
      "span",
      {},
      duel.result,
      el("small", {}, listed(duel.fighters)),
      el("small", {}, `${duel.title} · ${when(duel.started)}`),
    );
    return button(words, () => act(() => show(desk, duel)), { "data-key": duel.id }, ".line");
  };
  return {
    body: [
      el("header.top", {}, el("h1", {}, "History")),
      error && el("p.warning", { role: "alert" }, error),
      value && !duels.length && note("Nobody has fought here yet."),
      el("div.list", {}, duels.map(line)),
      row(
        turned.length > 0 && button("Newer", () => (turned = turned.slice(0, -1))),
        value?.more && button("Older", () => (turned = [...turned, duels.at(-1).id])),
      ),
    ],
    actions: el("a.button", { href: `${TABLE}keeper/results.csv` }, "Save the results as CSV"),
  };
}
