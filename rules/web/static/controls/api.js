// Requests to the table, and the one place where their refusals are shown.

import { TABLE } from "../common/feed.js";
import { el, refresh } from "./view.js";

export class Refusal extends Error {}

/** A relative `path` starts at the table. `body` is JSON, or a file. Throws a Refusal that is worded for the user. */
export async function api(method, path, body) {
  const raw = body === undefined || body instanceof Blob;
  const request = raw
    ? { method, body }
    : { method, body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  let response;
  try {
    response = await fetch(path.startsWith("/") ? path : TABLE + path, request);
  } catch {
    throw new Refusal("The table does not answer. Check the Wi-Fi, then try again.");
  }
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Refusal(answer?.error ?? `The table failed (${response.status}).`);
  return answer;
}

/** Runs `work`. If it is refused, `refused(message)` has the last word. Either way the page is redrawn. */
export async function attempt(work, refused) {
  try {
    return await work();
  } catch (fault) {
    if (!(fault instanceof Refusal)) throw fault;
    return refused(fault.message);
  } finally {
    refresh();
  }
}

let complaint = null;

export function clearComplaint() {
  complaint = null;
}

/** For what the user has asked for: a refusal stays on the page until he does something else. */
export function act(work) {
  clearComplaint();
  return attempt(work, (message) => {
    complaint = message;
  });
}

export const complaintView = () =>
  complaint &&
  el(
    "div.complaint",
    { role: "alert" },
    el("p", {}, complaint),
    el("button", { type: "button", onclick: clearComplaint, "aria-label": "Dismiss" }, "×"),
  );
