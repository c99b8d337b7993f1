// The search box. It reads the frames, so it works offline and finds nothing that the reader may not see.
/** @import {Frame} from "#types" */
import { formatActionNumber, normalizeText, tr } from "#config";
import { onCursorChange } from "#cursor";
import { createSelect, getElement, getInput, html, replaceContent } from "#dom";
import { store } from "#frame_store";
import { renderEntry } from "#log";
import { jumpToFrame } from "#navigation";
import { formatBattleTitle, formatSessionTitle, listSessions } from "#transport";

const MAX_RESULTS = 100;
const input = getInput("search");
const region = getElement("results");
/** @type {WeakMap<Frame, string>} */
const textCache = new WeakMap();
let scope = ""; // "start-end", the range of frame indexes to search

/** @param {Frame} frame */
function getSearchText(frame) {
  const parts = [...frame.story, frame.typed ?? "", ...(frame.flags ?? []).flat()];
  if (!textCache.has(frame)) textCache.set(frame, normalizeText(parts.join("\n")));
  return textCache.get(frame) ?? "";
}

/** @param {Frame} frame @param {string} word `#7` and `p5` name an action. */
function matchesWord(frame, word) {
  if (!/^[#p]\d+$/.test(word)) return getSearchText(frame).includes(word);
  const playerNumber = frame.player_number ?? frame.action;
  return word === formatActionNumber(frame.action) || word === `p${playerNumber}`;
}

/** @template {{index: number}} T @param {T[]} starts @param {(start: T) => string} format @returns {[string, string][]} */
const listScopes = (starts, format) =>
  starts.map((start, position) => [`${start.index}-${starts[position + 1]?.index ?? Infinity}`, format(start)]);

function renderScopeSelect() {
  const scopes = [
    ...listScopes(listSessions(), ({ session }) => formatSessionTitle(session)).reverse(),
    ...listScopes(store.listBattles(), formatBattleTitle).reverse(),
  ];
  const attributes = { "aria-label": tr("Search in"), "data-key": "scope" };
  const select = createSelect([["", tr("Everywhere")], ...scopes], scope, attributes);
  select.onchange = () => {
    scope = select.value;
    renderResults();
  };
  return scopes.length > 1 && select;
}

/** @param {number} index */
function openResult(index) {
  input.value = "";
  renderResults();
  jumpToFrame(index);
  getElement("log").focus({ preventScroll: true });
}

const listWords = () => normalizeText(input.value).split(/\s+/).filter(Boolean);

/** Show the first sentence of the action, and each other one that has a word of the search. @param {number} index */
function renderResult(index) {
  const [entry, words] = [renderEntry(index, () => openResult(index)), listWords()];
  for (const sentence of entry.querySelectorAll(".story > p:not(:first-child, .flag)")) {
    if (!words.some((word) => normalizeText(sentence.textContent).includes(word))) sentence.remove();
  }
  return entry;
}

function findMatches() {
  const words = listWords();
  const [start, end] = scope ? scope.split("-").map(Number) : [0, Infinity];
  return [...store.frames.keys()].filter(
    (index) => index >= start && index < end && words.every((word) => matchesWord(store.frames[index], word)),
  );
}

function renderResults() {
  const isSearching = input.value.trim() !== "";
  region.hidden = !isSearching;
  getElement("log").hidden = isSearching;
  if (!isSearching) return replaceContent(region);
  const matches = findMatches();
  const count = matches.length;
  const summary =
    count > MAX_RESULTS
      ? tr("Found: {count}. The latest {limit} are shown.", { count, limit: MAX_RESULTS })
      : tr("Found: {count}", { count });
  const entries = matches.slice(-MAX_RESULTS).map(renderResult);
  const tools = html("div", "tools", html("span", { role: "status" }, summary), renderScopeSelect());
  replaceContent(region, tools, html("ol", {}, entries.reverse()));
}

export function initializeSearch() {
  input.oninput = renderResults;
  input.onkeydown = (event) => {
    const latest = event.key === "Enter" && !event.isComposing && input.value.trim() ? findMatches().at(-1) : undefined;
    if (latest !== undefined) openResult(latest);
  };
  onCursorChange((cause) => cause === "update" && !region.hidden && renderResults());
}
