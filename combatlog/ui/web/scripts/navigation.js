// The tabs, and the address, which names the open tab or the action in view.
import { config, formatActionNumber, tr } from "#config";
import { cursor, isAtLatest, onCursorChange, stepTo } from "#cursor";
import { closeDialog, showNotice } from "#dialog";
import { getElement } from "#dom";
import { store } from "#frame_store";

const ADDRESS_DELAY_MS = 300; // browsers limit how often the address may change
const tabButtons = [...document.querySelectorAll("button[data-tab]")];
let addressTimer = 0;

/** @type {Record<string, (panel: HTMLElement) => unknown>} */
export const tabRenderers = {};
export let currentTab = "battle";

/** @param {number} action */
export const buildActionLink = (action) => `${location.href.split("#")[0]}#${config.gm ? "" : "P"}${action}`;

/** A live page at the latest action has no fragment, so that it follows the table after a reload. */
function buildAddress() {
  const base = location.href.split("#")[0];
  if (currentTab !== "battle") return `${base}#/${currentTab}`;
  return cursor.index < 0 || (config.live && isAtLatest()) ? base : buildActionLink(store.frames[cursor.index].action);
}

/** @param {string} name */
function showTab(name) {
  currentTab = name;
  for (const button of tabButtons) {
    const tab = button.getAttribute("data-tab") ?? "";
    button.ariaCurrent = tab === name ? "page" : null;
    getElement(tab).hidden = tab !== name;
  }
  if (name !== "battle") tabRenderers[name](getElement(name));
}

/** Run `navigate` as a new entry of the browser's history, so that Back returns. @param {() => void} navigate */
function pushLocation(navigate) {
  const origin = buildAddress();
  closeDialog();
  navigate();
  if (buildAddress() === origin) return;
  history.replaceState(null, "", origin);
  history.pushState(null, "", buildAddress());
}

/** @param {string} name */
export const openTab = (name) =>
  pushLocation(() => {
    showTab(name);
    stepTo(cursor.index);
  });

/** @param {number} index */
export const jumpToFrame = (index) =>
  pushLocation(() => {
    showTab("battle");
    stepTo(index);
  });

/** Show what the address names, or else the frame at `defaultIndex`. @param {number} defaultIndex */
export function restoreLocation(defaultIndex) {
  const fragment = location.hash.replace(/^#\/?/, "");
  const action = Number(fragment.match(/^P?(\d+)$/i)?.[1]);
  const index = store.findIndex(action);
  if (index === undefined && action >= 0) {
    showNotice(tr("This page has no action {number}.", { number: formatActionNumber(action) }), "bad");
  }
  closeDialog();
  showTab(Object.hasOwn(tabRenderers, fragment) ? fragment : "battle");
  stepTo(index ?? defaultIndex);
}

for (const button of tabButtons) button.addEventListener("click", () => openTab(button.getAttribute("data-tab") ?? ""));
addEventListener("popstate", () => restoreLocation(config.live ? store.lastIndex : cursor.index));
onCursorChange(() => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", buildAddress()), ADDRESS_DELAY_MS);
});
