// What has been entered so far for each ask. It outlasts a reload.

/** @import { AskDraft } from "./ask.js" */

const KEPT = "slamcup drafts 1";
const MOST_KEPT = 40;

/** @type {Map<string, AskDraft>} */
const drafts = new Map(stored());

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT) ?? "[]");
  } catch {
    return []; // The user has blocked storage.
  }
}

/** @param {string} key */
export function draftOf(key) {
  const draft = drafts.get(key) ?? {};
  drafts.set(key, draft);
  return draft;
}

export function keepDrafts() {
  try {
    sessionStorage.setItem(KEPT, JSON.stringify([...drafts].slice(-MOST_KEPT)));
  } catch {
    // With storage blocked, they last as long as the page.
  }
}
