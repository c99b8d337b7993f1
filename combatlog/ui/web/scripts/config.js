// The data that the server put in the page, its translations, and the reader's saved preferences.
/** @import {Config} from "#types" */

/** @type {Config} */
export const config = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * Translate `text` and fill in its `{fields}`. The server finds each literal argument, and sends its translation.
 * @param {string} text
 * @param {Record<string, string | number>} [values]
 */
export const tr = (text, values = {}) =>
  (config.messages[text] ?? text).replace(/\{(\w+)\}/g, (_, field) => String(values[field]));

/** @param {number} action */
export const formatActionNumber = (action) => `${config.gm ? "#" : "P"}${action}`;

/** Fold case and width, so that a search matches what an IME types. @param {string} text */
export const normalizeText = (text) => text.normalize("NFKC").toLowerCase();

// A sandboxed frame, such as a file preview in a chat, throws on any use of localStorage.

/** @param {string} name */
export function loadPreference(name) {
  try {
    return localStorage.getItem(`combatlog-${name}`);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string} value */
export function savePreference(name, value) {
  try {
    localStorage.setItem(`combatlog-${name}`, value);
  } catch {
    // The preference then lasts only until the page is closed.
  }
}
