// What the organiser is asked before a person, a match or the bracket is changed.

import { actAndClose, openDialog } from "../../lib/dialog.js";
import { matchStanding } from "../../lib/hall/bracket.js";
import { el } from "../../lib/render.js";
import { request } from "../../lib/request.js";
import {
  button,
  form,
  labelled,
  note,
  primary,
  row,
  submitButton,
  textBox,
  tick,
} from "../../lib/widgets.js";

const TOP = 8;

/** @param {string[]} names */
function shuffled(names) {
  const order = crypto.getRandomValues(new Uint32Array(names.length));
  return [...names.keys()].sort((one, other) => order[one] - order[other]).map((place) => names[place]);
}

/** @param {Sent.PersonChange} body */
export const changePerson = (body) => actAndClose(() => request("POST /hall/organiser/name", { body }));

/** @param {Api.Person} person @param {boolean} queued */
export function askAboutPerson({ who, name: shown }, queued) {
  let [name, vacate] = ["", false];
  /** @param {Sent.PersonChange["do"]} deed */
  const send = (deed) => () => changePerson({ who, shown, do: deed, name, vacate });
  openDialog(shown, () => [
    note("A name changes on every screen. A duel that is under way with it begins again."),
    primary("Hide it behind a made-up name", send("hide")),
    form(
      send("change"),
      labelled(
        "Another name",
        textBox(name, (typed) => (name = typed), { required: true }),
      ),
      tick(`Let somebody else be ${shown}`, vacate, (on) => (vacate = on)),
      row(
        el("button", {}, "Change to it"),
        button("Merge with that person", send("merge"), { disabled: !name.trim() }),
      ),
    ),
    row(
      button("Free it for another phone", send("release")),
      queued && button("Take out of the queue", send("remove")),
    ),
  ]);
}

/** @param {Api.MatchRow} match */
export function askAboutMatch(match) {
  const sides = match.sides.filter((side) => side !== null);
  /** @param {Pick<Sent.MatchDecision, "do" | "winner">} more */
  const decideMatch = (more) =>
    actAndClose(() =>
      request("POST /hall/organiser/match", {
        body: { key: match.key, pair: [sides[0].who, sides[1].who], ...more },
      }),
    );
  openDialog(sides.map(({ name }) => name).join(" v "), () => [
    note(
      match.unsure
        ? "Somebody came, but the table could not tell who. Ask them. "
        : matchStanding(match) && `${matchStanding(match)}. `,
      "Later matches that this changes are played afresh.",
    ),
    sides.map(({ who, name }) =>
      primary(`${name} goes through`, () => decideMatch({ do: "rule", winner: who })),
    ),
    row(
      button("Play it again", () => decideMatch({ do: "replay" })),
      match.overruled && button("Take the ruling back", () => decideMatch({ do: "rule" })),
    ),
  ]);
}

/** @param {Api.Score[]} leaders @param {boolean} replacing */
export function askForEntrants(leaders, replacing) {
  let [typed, shuffle] = ["", false];
  const takeLeaders = () =>
    (typed = leaders
      .slice(0, TOP)
      .map(({ name }) => name)
      .join("\n"));
  const submit = () => {
    const entrants = shuffle ? shuffled(typed.split("\n")) : typed.split("\n");
    return actAndClose(() => request("POST /hall/organiser/bracket", { body: { entrants } }));
  };
  openDialog("Draw a bracket", () =>
    form(
      submit,
      el(
        "label.stack.tight",
        {},
        "Entrants, one on each line, top seed first",
        el("textarea", {
          rows: 9,
          value: typed,
          onInput: ({ currentTarget }) => (typed = currentTarget.value),
        }),
      ),
      button(`Take the leaderboard’s top ${TOP}`, takeLeaders),
      tick("Seed them at random", shuffle, (on) => (shuffle = on)),
      replacing &&
        note("This replaces the present bracket and its check-in codes. With no names, it clears it."),
      submitButton("Draw it"),
    ),
  );
}

export function askToBeginAfresh() {
  openDialog("Begin a new event?", () => [
    note(
      "The scores, the bracket and the queues start empty, and any phone can take any name. ",
      "Names that you hid or changed stay so. This cannot be undone.",
    ),
    primary("Begin a new event", () => actAndClose(() => request("POST /hall/organiser/event"))),
  ]);
}
