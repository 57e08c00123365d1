// Requests to the table, and the one place where their refusals are shown.

import { el, redraw } from "./render.js";

const TIMEOUT_MS = 60_000; // The odds can take this long on a Raspberry Pi.
const NO_ANSWER = "The table does not answer. Check the Wi-Fi, then try again.";

/** The table's own path, such as "/t/saloon/". It is empty on the hall's pages. */
export const TABLE = location.pathname.match(/^\/t\/[^/]+\//)?.[0] ?? "";

/** @param {string} id */
export const pictureUrl = (id) => `${TABLE}pictures/${encodeURIComponent(id)}`;

/** @typedef {{ path: (string | number)[], advice: string }} Fault What is wrong with one field of a request. */

/** A request that failed, in words for the user. */
export class Refusal extends Error {
  /** @param {string} message @param {Fault[]} [faults] */
  constructor(message, faults = []) {
    super(message);
    this.faults = faults;
  }
}

/**
 * The faults inside one part of a request, with their paths from there.
 * @param {Fault[]} faults
 * @param {Fault["path"]} part
 */
export const faultsWithin = (faults, ...part) =>
  faults
    .filter(({ path }) => part.every((key, depth) => path[depth] === key))
    .map((fault) => ({ ...fault, path: fault.path.slice(part.length) }));

/**
 * `request("GET keeper/history/{duel}", { params: { duel } })`. A relative path starts at the table. `params`
 * fill the path, and then the query. `body` is sent as JSON, and `file` as it is. Throws a Refusal.
 * @template {keyof Api.Routes} R
 * @param {R} route
 * @param {Api.Routes[R]["takes"]} given
 * @returns {Promise<Api.Routes[R]["reply"]>}
 */
export async function request(route, ...given) {
  const [method, template] = route.split(" ");
  const {
    params = {},
    body,
    file,
  } = /** @type {{ params?: object, body?: unknown, file?: Blob }} */ (given[0] ?? {});
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value != null));
  const path = template.replace(/{(\w+)}/g, (_, name) => {
    const value = query.get(name) ?? "";
    query.delete(name);
    return encodeURIComponent(value);
  });
  const url = `${path.startsWith("/") ? "" : TABLE}${path}${String(query) && `?${query}`}`;
  const sent =
    body === undefined
      ? { body: file }
      : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await fetch(url, { method, signal: AbortSignal.timeout(TIMEOUT_MS), ...sent }).catch(
    () => {
      throw new Refusal(NO_ANSWER);
    },
  );
  const answer = await response.json().catch(() => null);
  if (!response.ok)
    throw new Refusal(answer?.error ?? `The table failed (${response.status}).`, answer?.faults);
  return answer;
}

/**
 * Runs `work`, and gives its result. If it is refused, `refused(message, faults)` is called. Then the page is redrawn.
 * @template T
 * @param {() => T | Promise<T>} work
 * @param {(message: string, faults: Fault[]) => void} [refused]
 */
export async function attempt(work, refused) {
  try {
    return await work();
  } catch (fault) {
    if (!(fault instanceof Refusal)) throw fault;
    refused?.(fault.message, fault.faults);
    return undefined;
  } finally {
    redraw();
  }
}

/** @type {{ message: string, faults: Fault[] } | null} */
let complaint = null;

/**
 * Those of the present complaint, for a form to show beside its fields.
 * @param {Fault["path"]} part
 */
export const faultsAt = (...part) => faultsWithin(complaint?.faults ?? [], ...part);

export function clearComplaint() {
  complaint = null;
}

let reconnections = 0;

/** For a feed to call when the table is back. Whatever says that it does not answer is then out of date. */
export function tableIsBack() {
  reconnections++;
  if (complaint?.message === NO_ANSWER) clearComplaint();
}

/**
 * For what the user has asked for: a refusal stays in `complaintView` until they do something else.
 * @template T
 * @param {() => T | Promise<T>} work
 */
export function act(work) {
  clearComplaint();
  return attempt(work, (message, faults) => (complaint = { message, faults }));
}

export const complaintView = () =>
  complaint &&
  el(
    "div.complaint",
    { role: "alert" },
    el("p", {}, complaint.message),
    el("button", { type: "button", onClick: clearComplaint, "aria-label": "Dismiss" }, "×"),
  );

/**
 * The server's answer to a question that changes as the user types. One request is out at a time.
 * @template Question, Answer
 */
export class LatestAnswer {
  /** @type {Answer | null} The last good answer, which stands while the next is fetched. */
  value = null;
  /** @type {string | null} */
  error = null;
  /** @type {Fault[]} */
  faults = [];
  /** Whether `value` answers the question that was last given. */
  current = false;
  #answered = "";
  #asked = "";
  #reconnections = 0;
  #busy = false;

  /** @param {(question: Question) => Promise<Answer>} fetch */
  constructor(fetch) {
    this.fetch = fetch;
  }

  /**
   * It asks again whenever the question, or anything else that is given, has changed.
   * @param {Question} question
   * @param {unknown[]} others
   */
  to(question, ...others) {
    const words = JSON.stringify(question);
    const key = words + JSON.stringify(others);
    const retry = this.error === NO_ANSWER && this.#reconnections !== reconnections;
    if ((key !== this.#asked || retry) && !this.#busy) {
      [this.#asked, this.#reconnections, this.#busy] = [key, reconnections, true];
      const work = async () => {
        [this.value, this.error, this.faults, this.#busy] = [await this.fetch(question), null, [], false];
        this.#answered = words;
      };
      attempt(work, (message, faults) => ([this.error, this.faults, this.#busy] = [message, faults, false]));
    }
    this.current = this.#answered === words;
    return this;
  }
}
