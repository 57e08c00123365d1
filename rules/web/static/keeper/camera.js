// Aiming a seat's camera, and teaching it dice. The hub does the work, and sends words but no picture.

import { act, attempt } from "../controls/api.js";
import { el } from "../controls/view.js";
import {
  button,
  capital,
  keys,
  labelled,
  menu,
  note,
  primary,
  seatName,
  textBox,
  tick,
} from "../controls/widgets.js";
import { ask } from "./desk.js";

const AIM_EVERY_MS = 1000;
const LESSON_EVERY_MS = 500;
const LESSONS = [
  ["d10", "A d10"],
  ["d100", "A tens die (00 to 90)"],
  ["tens", "Which of two plain d10s is the tens"],
  ["draw", "The draw die of a fan"],
  ["d4", "A d4"],
  ["d6", "A d6"],
  ["d8", "A d8"],
  ["d12", "A d12"],
  ["d20", "A d20"],
];

/** Repeats `work` for as long as the dialog that is open now stays open. */
async function poll(desk, everyMs, work, refused) {
  const { sheet } = desk;
  while (desk.sheet === sheet) {
    await attempt(work, refused);
    await new Promise((resume) => setTimeout(resume, everyMs));
  }
}

export function aim(desk, seat) {
  let [report, refusal] = [null, null];
  const check = ({ name, passed, measured, advice }) =>
    el(
      "li",
      {},
      el(passed ? "b.well" : "b.fault", {}, `${passed ? "✓" : "✗"} ${capital(name)}`),
      ` ${measured ?? ""}`,
      !passed && advice && el("p", {}, advice),
    );
  desk.open(`Aim ${seatName(seat)}`, () => [
    note(
      "Stand the cup upside down on the deck, over two dice. These checks follow as you adjust the camera.",
    ),
    refusal && el("p.warning", { role: "alert" }, refusal),
    report && el("p.headline", { role: "status" }, report.passed ? "All is well" : "Not yet"),
    report && el("ul.checks", {}, report.checks.map(check)),
  ]);
  const look = async () => ([report, refusal] = [await ask("POST", "seat", { seat, action: "aim" }), null]);
  poll(desk, AIM_EVERY_MS, look, (why) => ([report, refusal] = [null, why]));
}

function numbersOn(lesson) {
  const count = (many, face) => Array.from({ length: many }, (_, n) => face(n));
  if (lesson === "d100") return count(10, (n) => [n * 10, `${n}0`]);
  if (lesson === "d10") return count(11, (n) => [n, n]); // Some are printed 1 to 10.
  return count(Number(lesson.slice(1)), (n) => [n + 1, n + 1]);
}

export function teach(desk, seat, sitter) {
  let [owner, lesson, everyFace, step, refusal] = [sitter ?? "", "d10", false, null, null];
  let latest = 0;
  const running = () => step && !step.finished;
  const request = async (action, args) => {
    const mine = ++latest;
    const next = await ask("POST", "seat", { seat, action, args, dice_set: owner.trim() });
    if (mine === latest || next.finished) [step, refusal] = [next, null];
  };
  const ofFaces = () => /^d\d/.test(lesson);
  const begin = () =>
    act(() => request("teach", { lesson: ofFaces() && everyFace ? `${lesson}-every-face` : lesson }));
  const known = new Set([...desk.kit.dice_sets, ...desk.everyone.map(({ name }) => name)]);
  const choosing = () => [
    labelled(
      "Whose dice",
      textBox(owner, (name) => (owner = name), { list: "owners", maxlength: 80 }),
      "A fighter, or a set's own name.",
    ),
    el(
      "datalist",
      { id: "owners" },
      [...known].map((name) => el("option", { value: name })),
    ),
    labelled(
      "Teach",
      menu(LESSONS, lesson, (it) => (lesson = it)),
    ),
    ofFaces() &&
      tick(
        "The deck often doubts this die",
        everyFace,
        (on) => (everyFace = on),
        "You will show it every face.",
      ),
    primary("Begin", begin, { disabled: !owner.trim() }),
  ];
  const learning = () => [
    el("progress", { value: step.done, max: step.total || 1, "aria-label": "Progress" }),
    el("p.instruction", { role: "status" }, step.instruction),
    step.wants_number &&
      keys("The number on top", numbersOn(lesson), [], (number) => act(() => request("lesson", { number }))),
    step.finished && button("Teach another die", () => (step = null)),
  ];
  desk.open(
    `Teach dice at ${seatName(seat)}`,
    () => [refusal && el("p.warning", { role: "alert" }, refusal), step ? learning() : choosing()],
    () =>
      running() &&
      attempt(
        () => request("stop-lesson"),
        () => {},
      ),
  );
  poll(
    desk,
    LESSON_EVERY_MS,
    () => running() && request("lesson"),
    (why) => running() && ([step, refusal] = [null, why]),
  );
}
