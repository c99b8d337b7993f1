// The frame that the page shows, and the timer that plays the frames in turn.
import { store } from "#frame_store";

const BASE_FRAME_MS = 700;
const MS_PER_CHARACTER = 22;
const MAX_FRAME_MS = 9000;

/** @typedef {"step" | "update"} Cause Whether the reader moved the cursor, or the server sent frames. */

/** @type {((cause: Cause) => void)[]} */
const listeners = [];

export const cursor = { index: -1, speed: 1, timer: 0 };

/** @param {(cause: Cause) => void} listener */
export const onCursorChange = (listener) => listeners.push(listener);

export const isAtLatest = () => cursor.index === store.lastIndex;

/** @param {number} index @param {Cause} [cause] */
export function showFrame(index, cause = "step") {
  cursor.index = Math.min(store.lastIndex, Math.max(0, index));
  for (const listener of listeners) listener(cause);
}

/** Stop playing, and show the frame at `index`. @param {number} index */
export function stepTo(index) {
  clearTimeout(cursor.timer);
  cursor.timer = 0;
  showFrame(index);
}

/** @param {number} index */
function playFrom(index) {
  const length = store.frames[index]?.story.join("").length ?? 0;
  const duration = Math.min(MAX_FRAME_MS, BASE_FRAME_MS + length * MS_PER_CHARACTER) / cursor.speed;
  cursor.timer = index < store.lastIndex ? setTimeout(() => playFrom(cursor.index + 1), duration) : 0;
  showFrame(index);
}

export const togglePlayback = () =>
  cursor.timer ? stepTo(cursor.index) : playFrom(isAtLatest() ? 0 : cursor.index + 1);
