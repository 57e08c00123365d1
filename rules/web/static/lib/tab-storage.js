// Values that outlast a reload of this tab. With storage blocked, they last only as long as the page.

/** @param {string} key @returns {any} Null if nothing is kept. */
export function keptInTab(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
export function keepInTab(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The user has blocked storage.
  }
}
