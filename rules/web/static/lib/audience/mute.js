// The play page's mute. It is kept for next time, and the stage inside that page hears of each change.

const KEPT = "slamcup muted";

export const isMuted = () => localStorage.getItem(KEPT) !== null;

export const toggleMute = () => (isMuted() ? localStorage.removeItem(KEPT) : localStorage.setItem(KEPT, ""));

/** @param {() => unknown} listener */
export const onMuteChange = (listener) =>
  addEventListener("storage", ({ key }) => key === KEPT && listener());
