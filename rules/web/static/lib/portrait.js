// A woodcut face for a wanted poster. The same name always gives the same face.

import * as shapes from "./portrait-parts.js";
import { el, unchanging } from "./render.js";

/** @import { Child, Props } from "./render.js" */

/** @typedef {<T>(list: T[]) => T} Picker */
/** @typedef {"man" | "woman" | "anybody"} Look */

const MOST_KEPT = 200;
const INK = "#2a160d";
const SKINS = ["#f0d5a4", "#e8c48e", "#d9ab72", "#c08d58", "#a87547"];
const HAIRS = [INK, INK, "#4a2a16", "#74381a", "#b9a88c"];
const FELTS = ["#3a2214", "#5c3a20", "#8a6238", "#c9a66b", "#2f2320"];
const CLOTHS = ["#961b12", "#961b12", "#35505a", "#b8792a", "#55582e"];
// A name that is on neither list gets a face that could be anybody's.
const MEN =
  /\b(mr|sir|father|brother|uncle|deacon|amos|bart|bill|bob|clem|dan|dave|david|ed|eli|ezra|frank|gary|george|gus|hank|henry|jack|james|jed|jim|joe|john|louis|luke|mike|otis|paul|pete|peter|rex|tom|wade|walt|wyatt|zeke)\b/i;
const WOMEN =
  /(a|ie|elle|ine|een|ette|lly|ny|cy|ah|beth)\b|\b(miss|mrs|ms|lady|madame?|sister|widow|kid|jane|kate|rose|mary|pearl|ann|anne|grace|ruth|ruby|daisy|may|mae|sue|alice|nell|joan|agnes)\b/i;

/**
 * Gives `pick(list)`, whose choices follow from the name.
 * @param {string} name
 * @returns {Picker}
 */
export function picker(name) {
  let seed = 2166136261;
  for (const letter of name) seed = Math.imul(seed ^ (letter.codePointAt(0) ?? 0), 16777619);
  return (list) => {
    seed = Math.imul(seed ^ (seed >>> 15), 2246822507) + 1013904223;
    return list[(seed >>> 9) % list.length];
  };
}

/** @param {string} d @param {string} fill @param {Props<"path">} [more] */
const solid = (d, fill, more) => d && el("path", { d, fill, ...more });
/** @param {string} d @param {number} opacity */
const tint = (d, opacity) => solid(d, INK, { opacity, stroke: "none" });
/** @param {string} d */
const line = (d, width = 1.6) => solid(d, "none", { "stroke-width": width });
/** @param {Child[]} parts */
const mirror = (...parts) => el("g", { transform: "scale(-1 1)" }, parts);
/** @param {() => Child} draw */
const both = (draw) => [draw(), mirror(draw())];

/** @param {string[]} shape @param {number} glance */
function eye([white, brow], glance) {
  return [
    solid(white, "#fbf0d5", { "stroke-width": 1.2 }),
    el("circle", { cx: 16 + glance, cy: 94, r: 2.8, fill: INK, stroke: "none" }),
    el("circle", { cx: 15.2 + glance, cy: 93.4, r: 0.8, fill: "#fff", stroke: "none" }),
    line(white.split(/(?=Q)/).slice(0, 2).join(""), 2.6),
    solid(brow, INK, { "stroke-width": 1 }),
    line("M10 100Q17 103 24 99M28 93l4-1M28 96l4 2", 0.8),
  ];
}

/** @param {Picker} pick @param {string} skin */
function bust(pick, skin) {
  const [coat, cloth] = [pick(FELTS), pick(CLOTHS)];
  return [
    solid("M-96 204Q-92 172-62 164L-22 148H22L62 164Q92 172 96 204Z", coat),
    solid("M-24 150 0 146 24 150 14 204H-14Z", "#f3e2bb"),
    solid("M-18 128V156L0 168 18 156V128Z", skin),
    tint("M-18 128V150L18 160V128Z", 0.4),
    both(() => [solid("M22 146 42 160 34 172 42 178 16 204Z", coat), line("M66 180l4 24M56 188l2 16", 1)]),
    pick(shapes.NECKWEAR).map((d) => solid(d, cloth)),
  ];
}

/** @param {Picker} pick @param {string} skin @param {string} hair @param {Look} look */
function head(pick, skin, hair, look) {
  const whiskered = look === "man";
  const [cheek, jaw, chin] = pick(whiskered ? shapes.JAWS : shapes.SLIM_JAWS);
  /** @param {number} s */
  const half = (s) => `${s * cheek} 106Q${s * cheek} 122 ${s * jaw} 134Q${s * 13} ${chin} 0 ${chin}`;
  /** @param {number} s */
  const side = (s) => `M0 56H${s * 35}L${half(s)}`;
  const [eyes, glance] = [pick(shapes.EYES), pick([-1.5, 0, 1.5])];
  const beard = pick(whiskered ? shapes.BEARDS : [""]);
  return [
    both(() => solid("M34 92Q44 84 43 99T34 113Z", skin)),
    solid(side(1) + side(-1), skin),
    tint(`M22 56H35L${half(1)}Q22 132 20 118Q33 106 27 96Z`, 0.2),
    line("M31 104l-7 7M32 109l-8 8M31 115l-7 7M29 122l-6 6", 0.7),
    whiskered && both(() => tint(`M0 116Q16 114 24 118L${half(1)}Z`, 0.17)),
    both(() => [solid("M26 60H37V98L32 102 31 82Z", hair), line("M12 113Q19 119 19 127", 1)]),
    eye(eyes, glance),
    mirror(eye(eyes, -glance)),
    tint("M4 92 11 112 3 117Z", 0.25),
    line(pick(shapes.NOSES), 1.9),
    solid(beard, hair),
    look === "woman"
      ? solid(pick(shapes.LIPS), "#8d3a24", { "stroke-width": 1.3 })
      : line(pick(shapes.MOUTHS), 2.2),
    whiskered && both(solid.bind(null, pick(shapes.MOUSTACHES), hair, { "stroke-width": 1.3 })),
  ];
}

/** @param {string} cloth */
const mask = (cloth) => [
  solid("M-37 105Q-14 108 0 102Q14 108 37 105Q36 142 0 174Q-36 142-37 105Z", cloth),
  line("M-28 117Q0 130 28 117M-21 134Q0 147 21 134", 1.1),
];

/** @param {Picker} pick */
function hat(pick) {
  const [{ crown, band, brim, crease }, felt] = [pick(shapes.HATS), pick(FELTS)];
  return [
    tint("M-36 66H36V88Q0 78-36 84Z", 0.3),
    solid(crown, felt),
    line(crease, 1.3),
    solid(band, pick([INK, ...CLOTHS])),
    solid(brim, felt),
    tint(brim, 0.18),
  ];
}

/** @param {string} name @param {string} view */
function drawPortrait(name, view) {
  const pick = picker(name);
  const look = MEN.test(name) ? "man" : WOMEN.test(name) ? "woman" : "anybody";
  const [skin, hair] = [pick(SKINS), pick(HAIRS)];
  const [behind, before] = pick(shapes.HAIR.slice(look === "woman" ? 2 : 0, look === "man" ? 3 : undefined));
  return el(
    "svg.portrait",
    { viewBox: view, preserveAspectRatio: "xMidYMid slice", "aria-hidden": "true" },
    el(
      "g",
      { stroke: INK, "stroke-width": 2.2, "stroke-linejoin": "round", "stroke-linecap": "round" },
      both(() => solid(behind, hair)),
      bust(pick, skin),
      both(() => solid(before, hair)),
      head(pick, skin, hair, look),
      pick(shapes.MARKS).map(([d, fill]) => solid(d, fill, { "stroke-width": 1.4 })),
      hat(pick),
      look === "anybody" && pick([true, false]) && mask(pick(CLOTHS)),
    ),
  );
}

/** @type {Map<string, Child>} */
const drawn = new Map();

/**
 * `view` is the part to show, in a drawing that runs from -100 to 100 across and 0 to 200 down.
 * @param {string} name
 */
export function portrait(name, view = "-100 2 200 198") {
  const key = `${view} ${name}`;
  if (drawn.size > MOST_KEPT) drawn.clear();
  if (!drawn.has(key)) drawn.set(key, unchanging(drawPortrait(name, view)));
  return drawn.get(key);
}
