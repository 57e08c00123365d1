// What the organiser is asked before a name, a match or the bracket is changed.

import { closeDialog, openDialog } from "../../lib/dialog.js";
import { matchStanding } from "../../lib/hall/bracket.js";
import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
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

/**
 * The dialog closes if the request is taken.
 * @param {() => Promise<unknown>} send
 */
const decide = (send) => act(() => send().then(closeDialog));

/** @param {Sent.Renaming} body */
export const rename = (body) => decide(() => request("POST /hall/organiser/name", { body }));

/** @param {Api.Person} person */
export function askAboutName({ who, name: shown }) {
  let name = "";
  openDialog(shown, () => [
    note("It changes on every screen. A duel that is under way with this name begins again."),
    primary("Hide it behind a made-up name", () => rename({ who, shown, do: "hide" })),
    form(
      () => rename({ who, shown, do: "change", name }),
      labelled(
        "New name",
        textBox(name, (typed) => (name = typed), { required: true }),
      ),
      el("button", {}, "Change it"),
    ),
  ]);
}

/** @param {Api.MatchRow} match */
export function askAboutMatch(match) {
  const sides = match.sides.filter((side) => side !== null);
  /** @param {Pick<Sent.MatchDecision, "do" | "winner">} more */
  const word = (more) =>
    decide(() =>
      request("POST /hall/organiser/match", {
        body: { key: match.key, pair: [sides[0].who, sides[1].who], ...more },
      }),
    );
  openDialog(sides.map(({ name }) => name).join(" v "), () => [
    note(
      matchStanding(match) && `${matchStanding(match)}. `,
      "Later matches that this changes are played afresh.",
    ),
    sides.map(({ who, name }) => primary(`${name} goes through`, () => word({ do: "rule", winner: who }))),
    row(
      button("Play it again", () => word({ do: "replay" })),
      match.overruled && button("Take the ruling back", () => word({ do: "rule" })),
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
    decide(() => request("POST /hall/organiser/bracket", { body: { entrants } }));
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
      replacing && note("This replaces the present bracket. With no names, it clears it."),
      submitButton("Draw it"),
    ),
  );
}

export function askToBeginAfresh() {
  openDialog("Begin a new event?", () => [
    note(
      "The leaderboard, the fastest draws and the bracket start empty, at every table. This cannot be undone.",
    ),
    primary("Begin a new event", () => decide(() => request("POST /hall/organiser/event"))),
  ]);
}
