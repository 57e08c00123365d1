// Asks the table for dice, through its HTTP interface.

import { isPrivate, setting, thrower } from "./settings.js";

const ANSWER_MS = 4000;
const WAIT_S = 1; // Short, so that the prompt keeps up with a roll that is thrown in turns, or again.

/** @typedef {{ id: string, status: string, who: string, prompt: string, dice: { value: number }[] }} TableRoll */

/** The dice will not come. Its message is for the player. */
export class NoDice extends Error {}

function apiAddress() {
  const typed = setting("address");
  const whole = typed.includes("://") ? typed : `http://${typed}`;
  const url = URL.canParse(whole) ? new URL(whole) : null;
  // An invitation to watch names its table in the query.
  const table = (url?.searchParams.get("then") ?? url?.pathname)?.match(/^\/t\/[^/]+/)?.[0];
  if (!url || !table) throw new NoDice("Put the table’s Stage link in Slamcup’s module settings.");
  return `${url.origin}${table}/api`;
}

/** A browser does not say why a request failed, so this gives the likely cause. @param {string} address */
function unreachable(address) {
  const { protocol, hostname } = new URL(address);
  const mixed = location.protocol === "https:" && protocol === "http:";
  return mixed && !["localhost", "127.0.0.1"].includes(hostname)
    ? "Foundry is on HTTPS, so the table’s address must be too."
    : `The table does not answer, or its Keeper has not allowed the site ${location.origin}.`;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{ body?: object, waitS?: number, stop?: AbortSignal }} [options]
 * @returns {Promise<TableRoll>}
 */
async function call(method, path, { body, waitS = 0, stop } = {}) {
  const address = apiAddress();
  const late = AbortSignal.timeout(ANSWER_MS + 1000 * waitS);
  const reply = await fetch(`${address}/${path}${waitS ? `?wait=${waitS}` : ""}`, {
    method,
    headers: { authorization: `Bearer ${setting("token")}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: stop ? AbortSignal.any([stop, late]) : late,
    keepalive: method === "DELETE",
  }).catch(() => null);
  const answer = await reply?.json().catch(() => null);
  if (!answer) throw new NoDice(unreachable(address));
  if (reply?.status === 401) throw new NoDice("The table does not know the token in the module’s settings.");
  if (!reply?.ok) throw new NoDice(answer.error);
  return answer;
}

/**
 * Gives a value for each die. However else it ends, the seat is let go.
 * @param {string[]} dice
 * @param {AbortSignal} stop
 * @param {(words: string) => void} prompt
 */
export async function throwAtSeat(dice, stop, prompt) {
  let roll = await call("POST", "rolls", { body: { ...thrower(), dice, hidden: isPrivate() } });
  const path = `rolls/${roll.id}`;
  const cancel = () => call("DELETE", path).catch(() => null);
  stop.addEventListener("abort", cancel);
  try {
    while (roll.status === "waiting") {
      if (!stop.aborted) prompt(`${roll.who}: ${roll.prompt}`);
      roll = await call("GET", path, { waitS: WAIT_S, stop });
    }
  } catch (fault) {
    cancel();
    throw fault;
  } finally {
    stop.removeEventListener("abort", cancel);
  }
  if (roll.status !== "done") throw new NoDice("The roll was called off at the table.");
  return roll.dice.map(({ value }) => value);
}
