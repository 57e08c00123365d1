// How a page gives the referee a command.

import { act, attempt, request } from "../request.js";

/** @import { Feed } from "../feed.js" */

/** @typedef {Api.Routes["POST keeper/command"]["takes"][0]["body"]} Command */

/**
 * Each command names the duel that the page shows, unless it names another, so none can land on the next fight.
 * @param {"POST keeper/command" | "POST cup/command" | "POST kiosk/command"} route
 * @param {Feed} feed
 * @param {() => unknown} [taken] Called once the referee has taken a command that the user gave.
 * @returns {(command: Command) => unknown}
 */
export const commandsTo = (route, feed, taken) => (command) => {
  const post = () => request(route, { body: { duel: feed.duel?.id ?? "", ...command } });
  // Nobody asked for `entering`, and the answer itself may overtake it, so its refusal is not shown.
  return command.do === "entering" ? attempt(post) : act(() => post().then(taken));
};
