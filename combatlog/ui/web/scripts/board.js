// The board: its heading, the turn order, the two teams and the map.
/** @import {Board, Unit} from "#types" */
import { boardControls } from "#board_controls";
import { renderCard, renderGroupCard } from "#cards";
import { config, tr } from "#config";
import { cursor } from "#cursor";
import { createChip, getElement, html, replaceContent } from "#dom";
import { listUnits, store } from "#frame_store";
import { renderGrid } from "#grid";
import { renderName } from "#sentences";
import { formatBattleTitle, formatSessionTitle } from "#transport";

const CARDS_PER_COLUMN = 6;
const CARDS_PER_ROW_COLUMN = 5; // in a game with rows, each has a heading
const MAX_COLUMNS = 3;

/** @param {Board} board @param {string} key */
const findGroup = (board, key) => board.groups.find(([, keys]) => keys.includes(key));

/** Keep only the first unit of each group that shares a turn. @param {Board} board @param {Unit[]} units */
const selectGroupLeaders = (board, units) =>
  [...Map.groupBy(units, ({ key }) => findGroup(board, key) ?? key).values()].map((members) => members[0]);

/** @param {Board} board */
function renderHeading(board) {
  const titles = [board.session[0] > 0 && formatSessionTitle(board.session), formatBattleTitle(board)];
  const rights = board.rights.map(([label, isOpen]) => html(isOpen ? "span" : "s", "chip right", label));
  return html(
    "div",
    "heading",
    html("h2", {}, board.title),
    board.field.map((condition) => createChip("warn", condition)),
    rights.length > 0 && html("span", "rights", rights),
    html("span", "eyebrow", titles.filter(Boolean).join(" / ")),
  );
}

/** @param {Board} board */
function renderQueue(board) {
  const items = selectGroupLeaders(board, listUnits(board, board.order)).map((unit) => {
    const [name, keys] = findGroup(board, unit.key) ?? [unit.name, [unit.key]];
    return html("li", { class: unit.side, "aria-current": keys.includes(board.active) && "true" }, renderName(name));
  });
  return html(
    "div",
    "queue",
    items.length > 0 && [html("span", "eyebrow", tr("still to act:")), html("ol", {}, items)],
  );
}

/** @param {string} side @param {Unit[]} units @param {Board} board @param {Board} previous */
function renderTeam(side, units, board, previous) {
  /** @param {Unit[]} members */
  const renderCards = (members) =>
    selectGroupLeaders(board, members).map((unit) => {
      const [name, keys] = findGroup(board, unit.key) ?? ["", []];
      const copies = members.filter(({ key }) => keys.includes(key));
      return name ? renderGroupCard(name, copies, board) : renderCard(unit, board, previous);
    });
  /** @param {Unit[]} members @param {number} cardsPerColumn */
  const countColumns = (members, cardsPerColumn) =>
    Math.min(MAX_COLUMNS, Math.ceil(selectGroupLeaders(board, members).length / cardsPerColumn));
  let columnCount = config.rows.length ? 0 : countColumns(units, CARDS_PER_COLUMN);
  const rows = config.rows.map(([row, label]) => {
    const members = units.filter((unit) => (unit.at ?? config.rows[0][0]) === row);
    const rowColumns = countColumns(members, CARDS_PER_ROW_COLUMN);
    columnCount += rowColumns;
    const attributes = { class: ["row", rowColumns ? `columns-${rowColumns}` : "vacant"], "data-position": row };
    return html("div", attributes, html("h4", "eyebrow", label), html("ul", {}, renderCards(members)));
  });
  return html(
    "div",
    { class: ["team", side, `columns-${Math.min(MAX_COLUMNS, columnCount) || 1}`] },
    html(
      "div",
      "team-heading",
      html("h3", {}, side === "pc" ? tr("ALLIES") : tr("FOES")),
      boardControls.renderTeamButton(side),
    ),
    rows.length ? html("div", "rows", rows) : html("ul", {}, renderCards(units)),
  );
}

export function renderBoard() {
  const region = getElement("board");
  const [board, previous] = [cursor.index, Math.max(-1, cursor.index - 1)].map((index) => store.getBoard(index));
  const units = listUnits(board);
  if (!units.length) return replaceContent(region, boardControls.renderEmptyBoard());
  const [allies, foes] = ["pc", "foe"].map((side) => {
    const members = units.filter((unit) => unit.side === side);
    return renderTeam(side, members, board, previous);
  });
  const grid = boardControls.form?.grid.length ? boardControls.form.grid : board.grid;
  const teams = html("div", { class: ["teams", grid.length > 0 && "mapped"] }, allies, foes);
  if (grid.length) teams.append(renderGrid(grid, units, board));
  replaceContent(region, renderHeading(board), renderQueue(board), teams);
}

/** Where the board does not fit, scroll to the cards that the action in view changed, or to the map after a move. */
export function revealChangedUnits() {
  const region = getElement("board");
  if (cursor.index < 0 || boardControls.form || region.scrollHeight <= region.clientHeight) return;
  const [board, previous] = [store.getBoard(cursor.index), store.getBoard(cursor.index - 1)];
  const changed = listUnits(board).filter(({ key }) => `u:${key}` in store.frames[cursor.index].board);
  const hasMoved = changed.some(({ key, at }) => at !== (previous[`u:${key}`] ?? { at }).at);
  const hurt = changed.filter(({ key, bar }) => bar !== previous[`u:${key}`]?.bar);
  // The last element wins where they do not all fit.
  for (const { key } of [...listUnits(board, [board.active]), ...changed.slice(0, 2), ...hurt.slice(0, 2)]) {
    const elements = region.querySelectorAll(`[data-unit="${CSS.escape(key)}"]`);
    elements[hasMoved ? elements.length - 1 : 0]?.scrollIntoView({ block: "nearest" });
  }
}
