// What each game adds to the stage and the overlay. A game that adds nothing is staged from its scene and events.

import { coffinsStage } from "./coffins/stage.js";
import { drawStage } from "./draw/stage.js";

/** @import { Headline } from "../lib/audience/headline.js" */
/** @import { ToldDuel } from "../lib/audience/told-duel.js" */
/** @import { Child } from "../lib/render.js" */

/**
 * @typedef {object} StageParts
 * @property {string} [roundOpener] The kind of event that begins a round. Its `round` is the number.
 * @property {(answer: Api.Answered) => number | null} [roundOfAnswer] Null for that of the answer before.
 * @property {Record<string, number>} [holdMs] How long each of its own kinds of event stays up.
 * @property {(told: ToldDuel) => Headline | null} [headline] While a round is told.
 * @property {(told: ToldDuel) => string} [summary] How the last round was settled.
 * @property {(told: ToldDuel) => Child} [besideSlam] A panel beside the photo finish.
 * @property {(told: ToldDuel) => Child} [belowSlam]
 * @property {(events: Api.NumberedEvent[]) => Child} [storyPicture] Under the latest events.
 * @property {string[]} [statsOffPoster] The labels of stats that it shows elsewhere.
 * @property {(duel: Api.Duel) => boolean} [isCold]
 */

/** @type {Map<string, StageParts>} */
const PARTS = new Map([
  ["coffins", coffinsStage],
  ["cold", drawStage],
  ["draw", drawStage],
]);

/** @param {string} game @returns {StageParts} */
export const stagePartsOf = (game) => PARTS.get(game) ?? {};
