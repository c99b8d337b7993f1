// A unit's card and token, and the single card of copies that share a turn.
/** @import {Board, Card, Pool, Unit} from "#types" */
import { boardControls } from "#board_controls";
import { config, tr } from "#config";
import { createButton, createChip, html } from "#dom";
import { findPoolValue, listPools } from "#explanation";
import { formatFlags, renderChange, renderName } from "#sentences";

/** @param {Unit} unit @param {Board} board */
function listUnitClasses(unit, board) {
  const target = boardControls.form?.units[unit.key];
  return [
    unit.side,
    unit.fallen && "fallen",
    unit.secret && "secret",
    unit.key === board.active && "active",
    unit.key === boardControls.actor && "actor",
    target && (target.flags.length ? "illegal" : "legal"),
    boardControls.form?.targets.includes(unit.key) && "targeted",
  ];
}

/**
 * Return a button that selects `unit`, or a span if it cannot be selected.
 * @param {Unit} unit @param {Board} board @param {string} kind @param {import("#dom").Child} content
 */
export function renderSelector(unit, board, kind, content) {
  const { form } = boardControls;
  const violations = formatFlags(form?.units[unit.key]?.flags ?? []);
  const attributes = {
    class: kind === "who" ? kind : [kind, ...listUnitClasses(unit, board)],
    title: [unit.name, violations].filter(Boolean).join("\n"),
    "data-unit": unit.key,
  };
  if (!boardControls.isSelectable(unit, board)) return html("span", attributes, content);
  return createButton(content, () => boardControls.selectUnit(unit, board), {
    ...attributes,
    "data-key": `${kind} ${unit.key}`,
    "aria-pressed": form?.units[unit.key] && String(form.targets.includes(unit.key)),
    tabindex: kind === "token" && -1, // its card is in the tab order
  });
}

/** @param {Unit} unit @param {Card | undefined} previous */
function renderHealthBar({ bar }, previous) {
  if (bar === null) return null;
  return html(
    "div",
    { class: ["bar", bar > 50 ? "good" : bar > 25 ? "warn" : "bad"], "aria-hidden": "true" },
    html("i", { class: "lost", style: { width: `${Math.max(bar, previous?.bar ?? 0)}%` } }),
    html("i", { style: { width: `${bar}%` } }),
  );
}

/** @param {Unit} unit @param {Pool} pool @param {Card | undefined} previous */
function renderPool(unit, [name, value, maximum], previous) {
  const previousValue = findPoolValue(previous, name);
  const change = typeof previousValue === "number" ? Number(value) - previousValue : 0;
  const content = [name && `${name} `, html("b", {}, value), maximum !== null && `/${maximum}`];
  return createButton(
    [content, change !== 0 && [" ", renderChange(change)]],
    () => boardControls.selectPool(unit.key, name),
    { class: "pool", "data-key": `pool ${unit.key} ${name}`, inert: boardControls.form !== null },
  );
}

/** @param {Unit} unit */
const renderChips = (unit) => [
  unit.secret && createChip("foe", tr("secret")),
  (unit.chips ?? []).map(([tone, label]) => createChip(tone, label)),
];

/** @param {Unit} unit @param {Board} board @param {Board} previousBoard */
export function renderCard(unit, board, previousBoard) {
  const previous = previousBoard[`u:${unit.key}`];
  const [mainPool, ...otherPools] = listPools(unit).map((pool) => renderPool(unit, pool, previous));
  const violation = boardControls.form?.units[unit.key]?.flags[0];
  const heading = [
    html("span", "token", unit.number),
    renderName(unit.name),
    unit.key === board.active && html("span", "unseen", tr("acting now")),
    !config.rows.length && unit.at && html("span", "place", unit.at),
    unit.acted && html("span", { class: "place", role: "img", "aria-label": tr("has acted") }, "✓"),
  ];
  return html(
    "li",
    { class: ["card", ...listUnitClasses(unit, board)], "data-unit": unit.key },
    renderSelector(unit, board, "who", heading),
    html("div", "health", mainPool, renderHealthBar(unit, previous)),
    html("div", "chips", otherPools, renderChips(unit)),
    violation && html("span", "violation", violation[1]),
  );
}

/** @param {string} name @param {Unit[]} members @param {Board} board */
export function renderGroupCard(name, members, board) {
  const buttons = members.map((unit) => {
    const value = !unit.band && !unit.fallen && listPools(unit)[0]?.[1];
    const content = [html("span", "token", unit.number), html("span", "unseen", unit.name), html("b", {}, value)];
    return renderSelector(unit, board, "member", [content, renderChips(unit), renderHealthBar(unit, undefined)]);
  });
  return html(
    "li",
    { class: ["card group", members[0].side, members.some(({ key }) => key === board.active) && "active"] },
    html("div", "who", renderName(name)),
    html("div", "members", buttons),
  );
}
