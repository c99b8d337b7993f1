// The state of the action that is being composed. The server decides what it may target, and what it would do.
/** @import {ActionForm, Choice, FormView, Unit} from "#types" */
import { renderBoard } from "#board";
import { boardControls } from "#board_controls";
import { callServer } from "#connection";
import { isAtLatest, showFrame, stepTo } from "#cursor";
import { focusControl, getElement } from "#dom";
import { store } from "#frame_store";
import { onTableUpdate, REPORT_TIMEOUT_MS, reportCallError, table } from "#live";
import { submitClick } from "#submissions";

/** @typedef {Pick<ActionForm, "mode" | "number">} Placement Where the action goes: at the end, or in the history. */

/** @type {Placement} */
const AT_END = { mode: "record", number: 0 };

export const composer = {
  placement: AT_END,
  /** @type {Choice[]} The actions of `boardControls.actor`. */
  choices: [],
  /** @type {ActionForm | null} */
  form: null,
  /** True from a change of `form` until the server has described it. */
  isStale: false,
  /** True from the submission of `form` until its reply. */
  isSubmitted: false,
  /** @type {(cause?: "choice" | "selection") => void} */
  render() {},
};

let requestCount = 0; // only the reply to the latest call is used
/** @type {Promise<void>} */
let latestRefresh = Promise.resolve();
let defaultActor = "";

/** @param {"choice" | "selection"} [cause] */
function renderAll(cause) {
  renderBoard();
  composer.render(cause);
}

/** @param {ActionForm} form @param {import("#types").Preview} preview */
async function fetchOdds(form, preview) {
  preview.odds = await callServer({ type: "odds", form }).catch(() => []); // the form's own call reports any error
  if (boardControls.form?.preview === preview) composer.render();
}

/** @param {"choice" | "selection"} [cause] */
async function fetchView(cause) {
  const requestNumber = ++requestCount;
  const { form, placement } = composer;
  try {
    const call = form ? { type: "form", form } : { type: "choices", unit: boardControls.actor, ...placement };
    const result = await callServer(call, { timeout: REPORT_TIMEOUT_MS });
    if (requestNumber !== requestCount) return;
    if (form) Object.assign(boardControls, { form: result, actor: result.choice.unit });
    else composer.choices = result;
    composer.isStale = false;
    renderAll(cause);
    if (form && result.preview?.has_odds) fetchOdds(form, result.preview);
  } catch (error) {
    if (requestNumber !== requestCount) return;
    if (form) resetComposer();
    reportCallError(error);
  }
}

/** @param {Partial<ActionForm>} changes @param {"choice" | "selection"} [cause] */
export function updateForm(changes, cause) {
  if (composer.form) composer.form = { ...composer.form, ...changes };
  composer.isStale = composer.form !== null;
  composer.render();
  latestRefresh = fetchView(cause);
  return latestRefresh;
}

/** @param {string} key */
function setActor(key) {
  requestCount++;
  const isDefault = key === table.controls.actor && composer.placement === AT_END;
  if (isDefault || key !== boardControls.actor) composer.choices = isDefault ? table.controls.choices : [];
  Object.assign(composer, { form: null, isStale: false });
  Object.assign(boardControls, { actor: key, form: null });
  if ((key && !isDefault) || composer.placement.mode === "react") fetchView();
}

/** @param {string} key */
export function selectActor(key) {
  if (composer.placement.mode === "accept") composer.placement = AT_END;
  setActor(key);
  renderAll();
}

export function resetComposer() {
  composer.placement = AT_END;
  setActor(table.controls.actor);
  table.isCorrecting = false;
  showFrame(store.lastIndex, "update");
}

/** @param {Pick<Choice, "unit"> & {key: string | null}} choice A null key is the action at the placement. @param {Partial<ActionForm>} [fields] */
export function startForm({ unit, key }, fields = {}) {
  composer.form = { type: "action", ...composer.placement, unit, choice: key };
  return updateForm(fields, "choice");
}

/** Compose an amendment, an insertion or an edited declaration. @param {Placement} placement @param {number} index The frame to show meanwhile. */
export function startPlacement(placement, index) {
  composer.placement = placement;
  table.isCorrecting = true;
  setActor(placement.mode === "insert" ? store.getBoard(index).active : "");
  stepTo(index);
  if (["amend", "accept"].includes(placement.mode)) startForm({ unit: "", key: null });
}

/** @param {FormView} view @param {string} key */
function toggleTarget(view, key) {
  const current = view.targets;
  const isFirstChange = composer.form?.choice === null && !composer.form.targets && current.length === 1;
  const kept = view.max_targets === 1 || isFirstChange ? [] : current;
  const isDeselected = current.includes(key) && view.max_targets !== 1;
  const targets = isDeselected ? current.filter((each) => each !== key) : [...kept, key];
  view.targets = targets;
  updateForm({ targets, position: view.choice.selects === "square" ? "" : undefined }, "selection");
  renderBoard();
}

/** @param {string} position */
export const selectPosition = (position) => updateForm({ position, targets: [] }, "selection");

/** A correction is confirmed only once its consequences have been shown. */
export const canConfirm = () =>
  Boolean(boardControls.form?.preview) && !(composer.isStale && composer.placement !== AT_END);

export async function confirmForm() {
  if (composer.isStale && composer.placement !== AT_END) return;
  await latestRefresh;
  const { form } = composer;
  if (!form || !canConfirm()) return;
  /** @param {string} field */
  const focusField = (field) => focusControl(getElement("composer"), `field ${field}`);
  composer.isSubmitted = true;
  const isApplied = await submitClick(form, { focusField });
  composer.isSubmitted = false;
  if (composer.form !== form) return;
  if (isApplied) resetComposer();
  else updateForm({});
}

function handleTableUpdate() {
  const hasTurnChanged = defaultActor !== table.controls.actor;
  defaultActor = table.controls.actor;
  if (composer.isSubmitted) return;
  if (composer.form) updateForm({});
  else if (composer.placement === AT_END) {
    const isPresent = `u:${boardControls.actor}` in store.getBoard(store.lastIndex);
    setActor(hasTurnChanged || !isPresent ? defaultActor : boardControls.actor);
  }
}

export const canCompose = () => isAtLatest() || table.isCorrecting;

/** @param {(unit: Unit) => boolean} canAct Whether a click on a unit's card makes it the actor. */
export function initializeActionForm(canAct) {
  const { isSelectable, selectUnit } = boardControls;
  boardControls.isSelectable = (unit, board) => {
    const { form } = boardControls;
    if (!form || form.choice.selects === "none") return (canAct(unit) && canCompose()) || isSelectable(unit, board);
    return unit.key in form.units;
  };
  boardControls.selectUnit = async (unit, board) => {
    if (composer.form && !boardControls.form) await latestRefresh; // a quick click means a target of the chosen action
    const { form } = boardControls;
    if (form && unit.key in form.units) toggleTarget(form, unit.key);
    else if (canAct(unit) && canCompose()) selectActor(unit.key);
    else selectUnit(unit, board);
  };
  boardControls.selectPosition = selectPosition;
  onTableUpdate(handleTableUpdate);
}
