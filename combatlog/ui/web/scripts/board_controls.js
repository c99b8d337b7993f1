// What the board does when it is clicked. A replay keeps these defaults, and a live page replaces them.
/** @import {Child} from "#dom" */
/** @import {Board, FormView, Unit} from "#types" */
import { tr } from "#config";
import { openDialog } from "#dialog";
import { html } from "#dom";
import { explainPool } from "#explanation";

export const boardControls = {
  /** The key of the unit whose actions are offered. */
  actor: "",
  /** @type {FormView | null} The action whose targets are being chosen. */
  form: null,
  /** @type {(unit: Unit, board: Board) => boolean} */
  isSelectable: (unit, board) => `s:${unit.key}` in board,
  /** @type {(unit: Unit, board: Board) => void} */
  selectUnit(unit, board) {
    const facts = (board[`s:${unit.key}`] ?? []).map((fact) => html("li", {}, fact));
    openDialog(unit.name, html("ul", "sheet", facts));
  },
  /** @type {(position: string) => void} */
  selectPosition() {},
  /** @type {(key: string, pool: string) => void} */
  selectPool: explainPool,
  /** @type {(side: string) => Child} */
  renderTeamButton: () => null,
  /** @type {() => Child} */
  renderEmptyBoard: () => html("p", "empty", tr("Nothing has been played yet.")),
};
