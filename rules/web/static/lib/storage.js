// Values that outlast a reload. With storage blocked, nothing is kept.

/** @param {() => Storage} storage */
const valuesIn = (storage) => ({
  /** @param {string} key @returns {any} Null if nothing is kept. */
  get(key) {
    try {
      return JSON.parse(storage().getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {unknown} value */
  set(key, value) {
    try {
      storage().setItem(key, JSON.stringify(value));
    } catch {
      // The user has blocked storage.
    }
  },
});

export const tabStorage = valuesIn(() => sessionStorage);
export const browserStorage = valuesIn(() => localStorage);
