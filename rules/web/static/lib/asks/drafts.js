// What has been entered so far for each ask. It outlasts a reload.

import { keepInTab, keptInTab } from "../tab-storage.js";

/** @import { AskDraft } from "./ask.js" */

const KEPT = "slamcup drafts 1";
const MOST_KEPT = 40;

/** @type {Map<string, AskDraft>} */
const drafts = new Map(keptInTab(KEPT));

/** @param {string} key */
export function draftOf(key) {
  const draft = drafts.get(key) ?? {};
  drafts.set(key, draft);
  return draft;
}

export const keepDrafts = () => keepInTab(KEPT, [...drafts].slice(-MOST_KEPT));
