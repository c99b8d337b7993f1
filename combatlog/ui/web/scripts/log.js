// The log. Only the actions near the one in view are in the document, so a long campaign stays fast.
/** @import {Child} from "#dom" */
/** @import {Frame} from "#types" */
import { config, formatActionNumber, tr } from "#config";
import { cursor, isAtLatest, stepTo } from "#cursor";
import { createButton, getElement, html, replaceContent } from "#dom";
import { explainAction } from "#explanation";
import { store } from "#frame_store";
import { createHighlighter, renderFlag } from "#sentences";
import { formatBattleTitle, formatSessionTitle } from "#transport";

const PAGE_SIZE = 40;
const LOOKAHEAD = config.gm || config.live ? 20 : 0; // a players' replay shows nothing before its time
const SCROLL_MARGIN = 8; // pixels

const region = getElement("log");
const list = html("ol");
const earlierButton = createButton(tr("Earlier actions"), showEarlierEntries, { class: "earlier" });
/** @type {WeakMap<Frame, {flags: string, element: HTMLElement}>} */
const entryCache = new WeakMap();
let firstIndex = 0;
let isFollowing = true; // false while the reader has scrolled away from the action in view

/** A live page adds its own buttons to each entry. */
export const logHooks = {
  /** @type {(index: number) => Child} */
  renderButtons: () => null,
};

/** @param {number} index */
function renderDivider(index) {
  const delta = store.frames[index].board;
  const titles = [
    delta.session?.[0] && formatSessionTitle(delta.session),
    index > 0 && delta.battle && formatBattleTitle(store.getBoard(index)),
  ].filter(Boolean);
  return titles.length > 0 && html("p", "divider eyebrow", titles.join(" / "));
}

/** @param {number} index @param {() => void} select */
export function renderEntry(index, select) {
  const frame = store.frames[index];
  const label = formatActionNumber(frame.action);
  const highlight = createHighlighter(index);
  /** @param {MouseEvent} event */
  const onclick = ({ target }) => {
    if (!(target instanceof Element) || target.closest("button") || String(getSelection())) return;
    if (target.closest(".figure, .dice")) explainAction(index);
    else select();
  };
  const playerLabel = !!frame.player_number && html("small", "player-number", `P${frame.player_number}`);
  const sentences = frame.story.map((sentence) => html("p", {}, highlight(sentence)));
  return html(
    "li",
    {
      class: ["entry", frame.void && "void", "round" in frame.board && "turning"],
      "data-action": frame.action,
      onclick,
    },
    renderDivider(index),
    createButton([label, playerLabel], () => explainAction(index), { class: "number", title: tr("Dice and sums") }),
    html("div", "story", sentences, store.getFlags(index).map(renderFlag)),
    logHooks.renderButtons(index),
  );
}

/** @param {number} index */
function getEntry(index) {
  const [frame, flags] = [store.frames[index], store.getFlags(index).join()];
  let cached = entryCache.get(frame);
  if (cached?.flags !== flags) {
    cached = { flags, element: renderEntry(index, () => stepTo(index)) };
    entryCache.set(frame, cached);
  }
  cached.element.classList.toggle("ahead", index > cursor.index);
  const current = index === cursor.index ? "step" : null;
  if (cached.element.ariaCurrent !== current) cached.element.ariaCurrent = current;
  return cached.element;
}

/** Entries that stay are not moved, so the focus, the selection and the scroll position survive an update. */
function renderEntries() {
  const length = Math.min(store.lastIndex, cursor.index + LOOKAHEAD) - firstIndex + 1;
  const entries = Array.from({ length }, (_, offset) => getEntry(firstIndex + offset));
  const kept = new Set(/** @type {Element[]} */ (entries));
  for (const entry of [...list.children]) if (!kept.has(entry)) entry.remove();
  for (const [offset, entry] of entries.entries()) {
    if (list.children[offset] !== entry) list.insertBefore(entry, list.children[offset] ?? null);
  }
  earlierButton.hidden = firstIndex === 0;
}

function showEarlierEntries() {
  const distanceToEnd = region.scrollHeight - region.scrollTop;
  firstIndex = Math.max(0, firstIndex - PAGE_SIZE);
  renderEntries();
  region.scrollTop = region.scrollHeight - distanceToEnd;
}

/** Return the scroll position that shows all of the current entry, or its start if it is taller than the log. */
function getFollowingOffset() {
  const current = list.querySelector("[aria-current]");
  if (!(current instanceof HTMLElement)) return 0;
  const room = Math.max(0, region.clientHeight - current.offsetHeight - SCROLL_MARGIN);
  const offset = current.offsetTop - room * (isAtLatest() || !LOOKAHEAD ? 1 : 0.6);
  return Math.max(0, Math.min(offset, region.scrollHeight - region.clientHeight));
}

function scrollToCurrent() {
  const current = list.querySelector("[aria-current]");
  // On a phone, the log takes height from the board until the whole action fits.
  getElement("side").style.setProperty("--entry-height", `${(current?.clientHeight ?? 0) + 2 * SCROLL_MARGIN}px`);
  if (isFollowing) region.scrollTop = getFollowingOffset();
}

/** @param {import("#cursor").Cause} cause */
export function renderLog(cause) {
  isFollowing ||= cause === "step" || firstIndex > cursor.index;
  if (isFollowing) firstIndex = Math.max(0, cursor.index - PAGE_SIZE);
  renderEntries();
  scrollToCurrent();
  const frame = store.frames[cursor.index];
  const spoken = frame ? `${formatActionNumber(frame.action)} ${frame.story.join(". ")}` : "";
  if (getElement("spoken").textContent !== spoken) getElement("spoken").textContent = spoken;
}

replaceContent(region, earlierButton, list);
let observedHeight = 0;
region.onscroll = () => {
  if (region.clientHeight === observedHeight)
    isFollowing = region.scrollTop >= getFollowingOffset() - 4 * SCROLL_MARGIN;
};
new ResizeObserver(() => {
  observedHeight = region.clientHeight;
  if (isFollowing) region.scrollTop = getFollowingOffset();
}).observe(region);
