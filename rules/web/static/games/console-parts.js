// What each game adds to the console. A game that adds nothing is set up from its schema.

import { showdownForm } from "./draw/setup-form.js";

/** @import { ConsoleApp } from "../pages/console/app.js" */
/** @import { SetupForm } from "../pages/console/setup.js" */

/**
 * @typedef {object} ConsoleParts
 * @property {(app: ConsoleApp, game: Api.GameForm) => SetupForm} [setupForm]
 */

/** @type {Map<string, ConsoleParts>} */
const PARTS = new Map([["draw", { setupForm: showdownForm }]]);

/** @param {string} game @returns {ConsoleParts} */
export const consolePartsOf = (game) => PARTS.get(game) ?? {};
