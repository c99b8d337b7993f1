// The map of a game that is played on squares.
/** @import {Board, Unit} from "#types" */
import { boardControls } from "#board_controls";
import { renderSelector } from "#cards";
import { tr } from "#config";
import { createButton, getElement, html } from "#dom";
import { formatFlags } from "#sentences";

/** Shade the area that the action would cover from `position`. @param {string} position */
export function highlightArea(position) {
  const area = boardControls.form?.positions[position]?.area ?? [];
  for (const square of getElement("board").querySelectorAll(".square")) {
    square.classList.toggle("area", area.includes(square.getAttribute("data-position") ?? ""));
  }
}

/** Move the focus between squares with the arrow keys. @param {KeyboardEvent} event @param {number} columnCount */
function moveFocus(event, columnCount) {
  const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columnCount, ArrowDown: columnCount }[event.key];
  const squares = [...getElement("board").querySelectorAll("button")].filter((each) => each.matches(".square"));
  const index = squares.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  if (!offset || index < 0) return;
  event.preventDefault();
  squares[index + offset]?.focus();
}

/** @param {string} position @param {Unit[]} occupants @param {Board} board @param {string} tabStop */
function renderSquare(position, occupants, board, tabStop) {
  const { form } = boardControls;
  const target = form?.positions[position];
  const tokens = occupants.map((unit) => renderSelector(unit, board, "token", unit.number));
  const attributes = {
    class: [
      "square",
      form?.range.includes(position) && "range",
      form?.positions[form.position]?.area.includes(position) && "area",
      form?.position === position && "targeted",
    ],
    "data-position": position,
  };
  if (!target) return html("div", attributes, tokens);
  const description = [position, ...occupants.map((unit) => unit.name), formatFlags(target.flags)].join(" ").trim();
  return createButton([html("span", "unseen", description), tokens], () => boardControls.selectPosition(position), {
    ...attributes,
    title: description,
    "data-key": `square ${position}`,
    tabindex: position === tabStop ? 0 : -1,
    onpointerenter: () => highlightArea(position),
    onfocus: () => highlightArea(position),
    onpointerleave: () => highlightArea(form.position),
  });
}

/** @param {string[][]} grid @param {Unit[]} units @param {Board} board */
export function renderGrid(grid, units, board) {
  const occupants = Map.groupBy(units, (unit) => unit.at);
  const tabStop = boardControls.form?.position || board[`u:${boardControls.actor}`]?.at || grid[0][0];
  const columnLabels = grid[0].map((position) => html("span", "axis", position[0]));
  const rows = grid.map((row) => [
    html("span", "axis", row[0].slice(1)),
    row.map((position) => renderSquare(position, occupants.get(position) ?? [], board, tabStop)),
  ]);
  const attributes = {
    class: "map",
    role: "group",
    "aria-label": tr("Map"),
    style: { gridTemplateColumns: `auto repeat(${grid[0].length}, minmax(var(--square), 1fr))` },
    onkeydown: (/** @type {KeyboardEvent} */ event) => moveFocus(event, grid[0].length),
  };
  return html("div", attributes, html("span"), columnLabels, rows);
}
