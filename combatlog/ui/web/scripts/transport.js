// The playback controls: play, step, scrub and jump, by pointer and by keyboard.
/** @import {RoundStart} from "#frame_store" */

import { config, formatActionNumber, tr } from "#config";
import { cursor, isAtLatest, onCursorChange, stepTo, togglePlayback } from "#cursor";
import { isDialogOpen } from "#dialog";
import { formatPercentage, getElement, getInput, html, replaceContent } from "#dom";
import { explainAction } from "#explanation";
import { store } from "#frame_store";
import { currentTab, jumpToFrame } from "#navigation";

const MAX_JUMP_OPTIONS = 100; // in each group
const TICK_RESOLUTION = 200;
const MAX_ROUND_TICKS = 60;
const INDEX_DELAY_MS = 80;
const rendered = { jumps: "", ticks: "" };
let indexTimer = 0;

/** @param {{battle: number, name: string}} start */
export const formatBattleTitle = ({ battle, name }) =>
  [tr("Battle {number}", { number: battle }), name].filter(Boolean).join(" · ");

/** @param {[number, string]} session */
export const formatSessionTitle = ([number, title]) =>
  [tr("Session {number}", { number }), title].filter(Boolean).join(" · ");

/** Return the frames at which `getKey` changes to a value other than 0. @param {(start: RoundStart) => number} getKey */
const listStarts = (getKey) =>
  store.rounds.filter((start, index) => getKey(start) && (!index || getKey(start) !== getKey(store.rounds[index - 1])));

export const listSessions = () => listStarts(({ session }) => session[0]);

export const listRounds = () => listStarts(({ round }) => round);

/** @template {{index: number}} T @param {T[]} stops */
function selectNearest(stops) {
  const position = stops.findLastIndex(({ index }) => index <= cursor.index);
  const start = Math.max(0, Math.min(position - MAX_JUMP_OPTIONS / 2, stops.length - MAX_JUMP_OPTIONS));
  return stops.slice(start, start + MAX_JUMP_OPTIONS);
}

function renderJumps() {
  const { battle } = store.getBoard(cursor.index);
  /** @param {string[]} kinds */
  const listFlags = (...kinds) =>
    selectNearest(store.listFlagged().filter(({ flag }) => kinds.includes(flag[0]))).map(({ index, flag }) => ({
      index,
      label: `${formatActionNumber(store.frames[index].action)} ${flag[1]}`,
    }));
  const rounds = selectNearest(listRounds().filter((start) => start.battle === battle));
  const groups = Object.entries({
    [tr("Rounds")]: rounds.map(({ index, round }) => ({ index, label: tr("Round {round}", { round }) })),
    [tr("Findings")]: listFlags("breach", "waived"),
    [tr("Disputes")]: listFlags("dispute", "ruling"),
    [tr("Battles")]: selectNearest(store.listBattles()).map((each) => ({ ...each, label: formatBattleTitle(each) })),
    [tr("Sessions")]: listSessions().map(({ index, session }) => ({ index, label: formatSessionTitle(session) })),
  }).filter(([, stops]) => stops.length);
  if (rendered.jumps === JSON.stringify(groups)) return; // rendering would close the list while it is open
  rendered.jumps = JSON.stringify(groups);
  const optionGroups = groups.map(([label, stops]) =>
    html(
      "optgroup",
      { label },
      stops.map((stop) => new Option(stop.label, String(stop.index))),
    ),
  );
  replaceContent(getElement("jump"), new Option(tr("Jump to…"), ""), optionGroups);
}

function renderTicks() {
  /** @param {number} index */
  const getShare = (index) => Math.round((index / Math.max(1, store.lastIndex)) * TICK_RESOLUTION) / TICK_RESOLUTION;
  const starts = [listRounds(), store.listBattles(), listSessions()].find((each) => each.length <= MAX_ROUND_TICKS);
  const kinds = new Map((starts ?? []).map(({ index }) => [getShare(index), "round"]));
  for (const { index, flag } of store.listFlagged()) kinds.set(getShare(index), flag[0]);
  if (rendered.ticks === [...kinds].join()) return;
  rendered.ticks = [...kinds].join();
  const ticks = [...kinds].map(([share, kind]) => html("i", { class: kind, style: { left: formatPercentage(share) } }));
  replaceContent(getElement("ticks"), ticks);
}

function renderTransport() {
  const position = cursor.index < 0 ? "" : `${cursor.index + 1} / ${store.frames.length}`;
  Object.assign(getInput("scrub"), { max: Math.max(0, store.lastIndex), value: cursor.index, ariaValueText: position });
  getElement("position").textContent = position;
  getElement("play").classList.toggle("playing", cursor.timer !== 0);
  getElement("play").ariaLabel = cursor.timer ? tr("Pause") : tr("Play");
  document.body.classList.toggle("behind", config.live && !isAtLatest());
  // These two read the whole index, so they wait until the action itself has been painted.
  clearTimeout(indexTimer);
  indexTimer = setTimeout(() => {
    renderJumps();
    renderTicks();
  }, INDEX_DELAY_MS);
}

/** @param {{index: number}[]} stops @param {boolean} isForward */
function skipToStop(stops, isForward) {
  const stop = isForward
    ? stops.find(({ index }) => index > cursor.index)
    : stops.findLast(({ index }) => index < cursor.index);
  if (stop) stepTo(stop.index);
}

/** @type {Record<string, () => void>} */
const KEY_HANDLERS = {
  " ": togglePlayback,
  ArrowLeft: () => stepTo(cursor.index - 1),
  ArrowRight: () => stepTo(cursor.index + 1),
  Home: () => stepTo(0),
  End: () => stepTo(store.lastIndex),
  PageUp: () => skipToStop(store.rounds, false),
  PageDown: () => skipToStop(store.rounds, true),
  "[": () => skipToStop(store.listFlagged(), false),
  "]": () => skipToStop(store.listFlagged(), true),
  w: () => explainAction(cursor.index),
  "/": () => getInput("search").focus(),
};

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const handler = KEY_HANDLERS[event.key === "W" ? "w" : event.key];
  const keyOwners = `input:not(#scrub), textarea, select${event.key === " " ? ", button, summary" : ""}`;
  const isOwned = event.defaultPrevented || (event.target instanceof Element && event.target.closest(keyOwners));
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!handler || isOwned || hasModifier || isDialogOpen() || currentTab !== "battle") return;
  event.preventDefault();
  handler();
}

export function initializeTransport() {
  document.addEventListener("keydown", handleKey);
  const buttonKeys = { first: "Home", back: "ArrowLeft", play: " ", forward: "ArrowRight", last: "End" };
  for (const [id, key] of Object.entries(buttonKeys)) getElement(id).onclick = KEY_HANDLERS[key];
  const [scrub, jump, speed] = ["scrub", "jump", "speed"].map(getInput);
  scrub.oninput = () => stepTo(Number(scrub.value));
  speed.onchange = () => {
    cursor.speed = Number(speed.value);
    getElement("play").focus();
  };
  jump.onchange = () => {
    if (jump.value) jumpToFrame(Number(jump.value));
    jump.value = "";
    getElement("log").focus({ preventScroll: true }); // a focused select would take the arrow keys
  };
  onCursorChange(renderTransport);
}
