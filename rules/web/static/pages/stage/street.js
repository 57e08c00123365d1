// The figures in the street, who draw, fire and fall. They say nothing that the words do not.

import { picker } from "../../lib/portrait.js";
import { classes, el, unchanging } from "../../lib/render.js";

/** @import { Beat } from "../../lib/audience/pacer.js" */
/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

const MOST_A_SIDE = 4;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

// A figure stands on the origin and faces right. Its arm hangs from a shoulder of its own, to be swung up.
const HATS = [
  "M-30-178Q-20-167 0-168Q20-167 31-180Q22-174 13-176L11-193Q6-198 0-193Q-6-198-11-193L-13-176Q-21-174-30-178Z",
  "M-29-171Q0-166 30-171L29-174H13L11-189H-11L-13-174H-28Z",
  "M-29-168Q-8-172 4-169Q20-168 29-165Q25-173 13-176L9-194Q-2-198-10-191L-13-177Q-23-175-29-168Z",
];
const COATS = [
  "M-22-110Q-30-78-54-54L-38-55-33-46-20-58-8-80H8L17-62 29-54Q24-84 17-108Z",
  "M-22-146-40-112-52-96-34-97-8-82 26-104 21-145Z",
];
const BODY = [
  "M-9-172H10V-167L13-162 10-161 9-153 4-151 6-146H-9L-7-154Q-12-160-9-172Z",
  "M-8-153-23-146Q-22-122-17-106L-19-92H18L15-106Q21-125 22-145L7-153Z",
  "M-19-98-26-52-32-16-33 0H-26L-25-3-21 0H-8Q-10-6-20-10L-12-50 2-88ZM-32-9H-39V-7H-32Z",
  "M-3-92 11-52 15-14 14 0H21L22-3 27 0H42Q39-6 27-10L27-54 17-102ZM16-9H8V-7H16Z",
  "M-21-147Q-31-142-40-118L-37-96-40-87-36-81-33-86-29-84-29-97-29-116-18-130Z",
  "M15-104 26-108 28-104 23-101 29-76 22-74Z",
];
const ARM = "M-7-3Q0-9 7-2L7 28 4 51 6 60 3 65-4 63-4 51-5 28Z";
const GUN = "M-6 55 4 54 9 52 8 58H10V70H8V88H10V91H5V70H2V65L-5 62Z";
const FLASH = "M7 92-11 104-1 108-13 131 2 121 7 162 13 121 28 130 15 108 25 103Z";

/** @param {string} d @param {string} [kind] */
const path = (d, kind) => el("path", { d, class: kind });

const FIGURES = COATS.flatMap((coat) =>
  HATS.map((hat) =>
    el(
      "svg",
      { viewBox: "-100 -200 200 200" },
      path("M-33-1H-8L-16 8 4 8 14-1H42L22 24-20 60H-130L-66 22Z", "shadow"),
      el(
        "g.body",
        null,
        BODY.map((d) => path(d)),
        path(coat, "coat"),
        path(hat, "hat"),
        el(
          "g",
          { transform: "translate(16 -141)" },
          el("g.arm", null, path(FLASH, "flash"), path(GUN, "gun"), path(ARM)),
        ),
      ),
    ),
  ),
).map(unchanging);

/** @param {ToldDuel | null} told */
export function streetView(told) {
  /** @type {{ name: string, out?: boolean, state?: string }[][]} */
  const sides = told?.sides ?? [[{ name: "the stranger" }], [{ name: "the marshal" }]];
  const figures = sides.flatMap((cards, side) =>
    cards.slice(0, MOST_A_SIDE).map(({ name, out, state }, rank, { length }) => {
      const fired = told?.round.some(({ kind, data }) => kind === "shot" && data.by === name);
      const pose = classes({
        drawn: told?.draw?.slammed.includes(name) || fired,
        down: out,
        hurt: state === "wounded",
        won: told?.outcome?.winners.includes(name),
      });
      const style = { "--way": side ? -1 : 1, "--rank": rank, "--among": length };
      return el(".figure", { key: name, "data-name": name, class: pose, style }, picker(name)(FIGURES));
    }),
  );
  return el("div", { id: "street", "aria-hidden": true }, figures);
}

/** @param {string} name @param {string} part */
const partOf = (name, part) => document.querySelector(`.figure[data-name="${CSS.escape(name)}"] ${part}`);

/** @param {Beat} beat */
export function actOut({ kind, data }) {
  if (STILL.matches) return;
  if (["first", "dead_heat", "bell"].includes(kind)) jolt();
  if (kind !== "shot" || ["dud", "jam", "iced"].includes(data.result)) return;
  partOf(data.by, ".flash")?.animate({ opacity: [1, 1, 1, 0] }, 420);
  partOf(data.by, ".arm")?.animate({ rotate: ["-88deg", "-112deg", "-88deg"], offset: [0, 0.3, 1] }, 420);
  if (!["hit", "impale", "critical"].includes(data.result)) return;
  partOf(data.at, ".body")?.animate(
    { transform: ["none", "rotate(-13deg)", "none"], offset: [0, 0.2, 1] },
    600,
  );
  jolt();
}

function jolt() {
  document.getElementById("centre")?.animate({ translate: ["0 0", "0 0.5rem", "0 -0.25rem", "0 0"] }, 200);
}
