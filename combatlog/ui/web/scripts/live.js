// Applies the table's updates to the page, and shows whether the page is current.
/** @import {ConnectionState} from "#connection" */
/** @import {Controls, Update} from "#types" */
import { renderStatistics } from "#charts";
import { config, tr } from "#config";
import { CallError, callServer, connect } from "#connection";
import { cursor, isAtLatest, onCursorChange, showFrame, stepTo } from "#cursor";
import { showNotice } from "#dialog";
import { createButton, getElement, html, replaceContent } from "#dom";
import { store } from "#frame_store";
import { currentTab, restoreLocation, tabRenderers } from "#navigation";

export const REPORT_TIMEOUT_MS = 120000;

export const table = {
  /** @type {Controls} */
  controls: { actor: "", choices: [], reactions: [], declarations: [] },
  /** @type {ConnectionState} */
  state: "connecting",
  /** True while a correction is being composed, for which the board shows the past on purpose. */
  isCorrecting: false,
};

/** @type {(() => void)[]} */
const updateListeners = [];
let hasLoaded = false;

/** @param {() => void} listener Called before the page is drawn again. */
export const onTableUpdate = (listener) => updateListeners.push(listener);

/** Show a refusal as a notice. Any other error is a fault, and is thrown again. @param {unknown} error */
export function reportCallError(error) {
  if (!(error instanceof CallError)) throw error;
  showNotice(error.message, "bad");
}

function formatConnectionProblem() {
  if (table.state === "full") return tr("Too many pages are open. Close one, and this page will connect.");
  if (table.state !== "revoked") return "";
  return config.gm
    ? tr("The table was restarted, and this link has expired. Open the link that `combatlog serve` printed last.")
    : tr("The GM has revoked this link. Ask for a new one.");
}

function renderStatus() {
  const isBehind = !isAtLatest() && !table.isCorrecting;
  const labels = { connecting: tr("Reconnecting…"), revoked: tr("Link expired"), full: tr("Not connected") };
  const [tone, label] =
    table.state !== "live" ? ["bad", labels[table.state]] : isBehind ? ["warn", tr("Behind")] : ["good", tr("Live")];
  const chip = getElement("connection");
  if (chip.textContent !== label) Object.assign(chip, { className: `chip ${tone}`, textContent: label });
  document.body.classList.toggle("offline", table.state !== "live");
  const problem = formatConnectionProblem() || table.controls.error || "";
  Object.assign(getElement("problem"), { textContent: problem, hidden: !problem });
  getElement("behind").hidden = !isBehind;
}

/** @param {Update[]} updates */
function applyUpdates(updates) {
  const wasAtLatest = isAtLatest();
  const shownAction = store.frames[cursor.index]?.action;
  for (const { start, frames, disputes, controls } of updates) {
    store.replaceFrames(start, frames);
    if (disputes) store.setDisputes(disputes);
    if (controls) table.controls = controls;
  }
  cursor.index = wasAtLatest
    ? store.lastIndex
    : Math.min(store.lastIndex, store.findIndex(shownAction) ?? cursor.index);
  for (const listener of updateListeners) listener();
  if (!hasLoaded) restoreLocation(store.lastIndex);
  else {
    showFrame(cursor.index, "update");
    if (currentTab === "review") getElement("review").querySelector(".refresh")?.removeAttribute("hidden");
    else tabRenderers[currentTab]?.(getElement(currentTab));
  }
  hasLoaded = true;
}

/**
 * A campaign's statistics are computed when they are asked for, and not after every action.
 * @param {HTMLElement} panel
 * @param {(battle: number) => import("#dom").Child} [renderExtra]
 */
export async function renderLiveStatistics(panel, renderExtra) {
  if (!panel.hasChildNodes()) replaceContent(panel, html("p", "empty", tr("Loading…")));
  try {
    renderStatistics(panel, await callServer({ type: "statistics" }, { timeout: REPORT_TIMEOUT_MS }), renderExtra);
  } catch (error) {
    reportCallError(error);
  }
  const refresh = () => renderLiveStatistics(panel, renderExtra);
  const button = createButton(tr("Bring up to date"), refresh, { class: "refresh", hidden: true });
  (panel.querySelector(".tools") ?? panel).append(button);
}

export function initializeLivePage() {
  tabRenderers.review = renderLiveStatistics;
  getElement("catch-up").onclick = () => stepTo(store.lastIndex);
  onCursorChange(renderStatus);
  connect({
    onUpdates: applyUpdates,
    onState(state) {
      table.state = state;
      renderStatus();
    },
  });
}
