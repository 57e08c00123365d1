// What each game adds to the console. A game that adds nothing is set up from its schema.

import { carryOverButton, showdownForm } from "./draw/setup-form.js";

/** @import { Child } from "../lib/render.js" */
/** @import { ConsoleApp } from "../pages/console/app.js" */
/** @import { SetupForm } from "../pages/console/setup.js" */

/**
 * @typedef {object} ConsoleParts
 * @property {(app: ConsoleApp, game: Api.GameForm) => SetupForm} [setupForm]
 * @property {(app: ConsoleApp, outcome: Api.Outcome) => Child} [afterDuel] Under the result.
 */

/** @type {Map<string, ConsoleParts>} */
const PARTS = new Map([["draw", { setupForm: showdownForm, afterDuel: carryOverButton }]]);

/** @param {string} game @returns {ConsoleParts} */
export const consolePartsOf = (game) => PARTS.get(game) ?? {};
