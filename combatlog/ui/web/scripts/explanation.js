// Explains an action, or a number on a card, from the frames alone.
/** @import {Child} from "#dom" */
/** @import {Board, Card, Pool} from "#types" */
import { formatActionNumber, tr } from "#config";
import { cursor, stepTo } from "#cursor";
import { copyText, openDialog } from "#dialog";
import { createButton, html } from "#dom";
import { store } from "#frame_store";
import { buildActionLink, jumpToFrame } from "#navigation";
import { createHighlighter, renderChange, renderFlag } from "#sentences";

const MAX_CAUSES = 100;

/** The GM's page and a seat replace the button, since their addresses must not be shared. */
export const explanationHooks = {
  /** @type {(index: number) => Child} */
  renderButtons: (index) =>
    createButton(tr("Copy a link to this action"), () => copyText(buildActionLink(store.frames[index].action))),
};

/** Return the pools of `card` or, for a foe whose HP is secret, its band. @param {Card} card @returns {Pool[]} */
export const listPools = (card) => (card.band ? [["", card.band, null]] : (card.pools ?? []));

/** @param {Card | undefined} card @param {string} name */
export const findPoolValue = (card, name) => card && listPools(card).find((pool) => pool[0] === name)?.[1];

/** @param {number} index @param {string[]} sentences */
function renderSentences(index, sentences) {
  const highlight = createHighlighter(index);
  return sentences.map((sentence) => html("p", {}, highlight(sentence)));
}

/** @param {number} index */
export const createActionLink = (index) =>
  createButton(formatActionNumber(store.frames[index].action), () => jumpToFrame(index), { class: "link" });

/** @param {number} index */
export function explainAction(index) {
  if (index < 0) return;
  if (cursor.timer) stepTo(cursor.index);
  const { action, typed, story, why } = store.frames[index];
  openDialog(formatActionNumber(action), [
    html("div", "buttons tools", explanationHooks.renderButtons(index)),
    typed && html("p", "typed", typed),
    renderSentences(index, story),
    why && html("div", "workings", html("h3", "eyebrow", tr("Dice and sums")), renderSentences(index, why)),
    store.getFlags(index).map(renderFlag),
  ]);
}

/** List the actions of this battle, up to the one in view, that changed a pool. @param {string} key @param {string} name */
export function explainPool(key, name) {
  /** @param {Board} board */
  const getValue = (board) => findPoolValue(board[`u:${key}`], name);
  const current = store.getBoard(cursor.index);
  const causes = [];
  let value = getValue(current);
  for (let index = cursor.index; index >= 0 && causes.length < MAX_CAUSES; index--) {
    const { board: delta, story, why } = store.frames[index];
    if (!(`u:${key}` in delta || "battle" in delta)) continue;
    const before = store.getBoard(index - 1);
    const card = before[`u:${key}`];
    if (!card || before.battle !== current.battle) break;
    const previous = getValue(before);
    if (previous === value) continue;
    const change = typeof value === "number" ? renderChange(value - Number(previous ?? 0)) : (value ?? "–");
    const mentions = story.filter((sentence) => sentence.includes(card.name));
    const workings = why && html("details", {}, html("summary", {}, tr("Dice and sums")), renderSentences(index, why));
    const cause = html("div", {}, createActionLink(index), renderSentences(index, mentions), workings);
    causes.unshift(html("li", {}, html("b", {}, change), cause));
    value = previous;
  }
  const origin = causes.length < MAX_CAUSES ? tr("on entering this battle") : "…";
  const start = html("li", {}, html("b", {}, value ?? 0), html("div", "dim", origin));
  openDialog(`${current[`u:${key}`]?.name} · ${name} ${getValue(current)}`, html("ol", "causes", start, causes));
}
