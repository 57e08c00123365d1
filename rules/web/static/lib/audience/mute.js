// The play page's mute. It is kept for next time, and the stage inside that page hears of each change.

import { browserStorage } from "../storage.js";

const KEPT = "slamcup muted";

export const isMuted = () => Boolean(browserStorage.get(KEPT));

export const toggleMute = () => browserStorage.set(KEPT, !isMuted());

/** @param {() => unknown} listener */
export const onMuteChange = (listener) =>
  addEventListener("storage", ({ key }) => key === KEPT && listener());
