// The frames, an index of their rounds and flags, and the board at any of them.
/** @import {Board, ActionFlag, Flag, Frame, Unit} from "#types" */

const KEYFRAME_INTERVAL = 64;

/** @type {Board} */
const EMPTY_BOARD = {
  ...{ battle: 1, name: "", session: [0, ""], round: 0, title: "", field: [] },
  ...{ units: [], active: "", order: [], groups: [], rights: [], grid: [] },
};

/** @typedef {{index: number, battle: number, name: string, session: [number, string], round: number}} RoundStart */

class FrameStore {
  /** @type {Frame[]} Each holds only the entries of the board that changed. */
  frames = [];
  /** @type {ActionFlag[]} */
  disputes = [];
  /** @type {RoundStart[]} Each frame at which the round, the battle, its name or the session changes. */
  rounds = [];
  /** @type {{index: number, flag: Flag}[]} */
  #findings = [];
  /** @type {Map<number, number>} Frame indexes by action number. */
  #indexes = new Map();
  /** @type {Map<number, ActionFlag[]>} */
  #disputesByAction = new Map();
  /** The boards before frames 0, 64, 128 and so on. */
  #keyframes = [EMPTY_BOARD];

  get lastIndex() {
    return this.frames.length - 1;
  }

  /** Replace the frames from `start` on. The cost does not depend on `start`. @param {number} start @param {Frame[]} frames */
  replaceFrames(start, frames) {
    for (const frame of this.frames.splice(start)) this.#indexes.delete(frame.action);
    this.#keyframes.splice(Math.floor(start / KEYFRAME_INTERVAL) + 1);
    for (const list of [this.rounds, this.#findings]) list.splice(list.findLastIndex(({ index }) => index < start) + 1);
    for (const frame of frames) {
      const index = this.frames.push(frame) - 1;
      this.#indexes.set(frame.action, index);
      if (["battle", "name", "session", "round"].some((key) => key in frame.board)) {
        const { battle, name, session, round } = { ...EMPTY_BOARD, ...this.rounds.at(-1), ...frame.board };
        this.rounds.push({ index, battle, name, session, round });
      }
      for (const flag of frame.flags ?? []) if (flag[0] !== "corrected") this.#findings.push({ index, flag });
    }
  }

  /** @param {ActionFlag[]} disputes */
  setDisputes(disputes) {
    this.disputes = disputes;
    this.#disputesByAction = Map.groupBy(disputes, ([action]) => action);
  }

  /** @param {number} action */
  findIndex(action) {
    return this.#indexes.get(action);
  }

  /** @param {number} index */
  getFlags(index) {
    const { action, flags = [] } = this.frames[index];
    return [...flags, ...(this.#disputesByAction.get(action) ?? []).map(([, flag]) => flag)];
  }

  /** Return every finding and dispute that has a frame, in the order of the frames. */
  listFlagged() {
    const disputed = this.disputes.map(([action, flag]) => ({ index: this.findIndex(action) ?? -1, flag }));
    return [...this.#findings, ...disputed.filter(({ index }) => index >= 0)].sort((a, b) => a.index - b.index);
  }

  /** Return the first frame of each battle, with the name that the battle ended with. */
  listBattles() {
    const battles = Map.groupBy(this.rounds, ({ battle }) => battle);
    return [...battles.values()].map((starts) => ({ ...starts[starts.length - 1], index: starts[0].index }));
  }

  /** Return the board after the frame at `index`. @param {number} index */
  getBoard(index) {
    const keyframe = Math.floor((index + 1) / KEYFRAME_INTERVAL);
    for (let next = this.#keyframes.length; next <= keyframe; next++) {
      this.#keyframes.push(this.#foldFrames(next - 1, next * KEYFRAME_INTERVAL - 1));
    }
    return this.#foldFrames(keyframe, index);
  }

  /** @param {number} keyframe @param {number} index */
  #foldFrames(keyframe, index) {
    const deltas = this.frames.slice(keyframe * KEYFRAME_INTERVAL, index + 1).map((frame) => frame.board);
    const entries = Object.entries(Object.assign({}, this.#keyframes[keyframe], ...deltas));
    return /** @type {Board} */ (Object.fromEntries(entries.filter(([, entry]) => entry !== null)));
  }
}

export const store = new FrameStore();

/** @param {Board} board @param {string} key @returns {Unit | undefined} */
export function findUnit(board, key) {
  const card = board[`u:${key}`];
  return card && { key, ...card };
}

/** @param {Board} board @param {string[]} [keys] */
export const listUnits = (board, keys = board.units) => keys.flatMap((key) => findUnit(board, key) ?? []);
