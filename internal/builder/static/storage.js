// The browser's storage, which a user may have turned off or filled.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 */
export function read(area, key) {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

/**
 * Stores a value, or removes it for null, and reports whether that worked.
 * @param {Area} area
 * @param {string} key
 * @param {string | null} value
 */
export function write(area, key, value) {
  try {
    window[area].removeItem(key); // an older draft must not outlive one that doesn't fit
    if (value !== null) window[area].setItem(key, value);
    return true;
  } catch {
    return false;
  }
}
