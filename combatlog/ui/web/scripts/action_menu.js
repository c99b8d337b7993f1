// What the GM can do to a recorded action: change, drop, insert after, move, branch, dispute and waive.
import { composer, resetComposer, startPlacement } from "#action_form";
import { confirmRequest, pressButton, renderButton } from "#buttons";
import { composerHooks } from "#composer";
import { formatActionNumber, tr } from "#config";
import { closeDialog, openDialog } from "#dialog";
import { createButton, createField, createIconButton, createSelect, html } from "#dom";
import { explainAction, explanationHooks } from "#explanation";
import { store } from "#frame_store";
import { prefillLine } from "#line_input";
import { reportCallError, table } from "#live";
import { logHooks } from "#log";
import { jumpToFrame } from "#navigation";

const MAX_MOVE_DISTANCE = 30; // actions; `reorder` in the line box has no limit

/** @param {number} index */
function editAsLine(index) {
  const { action, typed } = store.frames[index];
  closeDialog();
  resetComposer();
  prefillLine(`amend #${action} ${typed}`);
}

/** @param {number} index */
function changeAction(index) {
  const { action, has_form } = store.frames[index];
  if (!has_form) return editAsLine(index);
  jumpToFrame(index);
  startPlacement({ mode: "amend", number: action }, index - 1);
}

/** @param {"insert" | "react"} mode @param {number} index */
function composeAfter(mode, index) {
  jumpToFrame(index);
  startPlacement({ mode, number: store.frames[index].action }, index);
}

/** @param {number} index */
function moveAction(index) {
  const { action } = store.frames[index];
  const neighbours = store.frames.slice(Math.max(0, index - MAX_MOVE_DISTANCE), index + MAX_MOVE_DISTANCE);
  /** @type {[number, string][]} */
  const options = neighbours
    .filter((frame) => frame.action !== action)
    .map((frame) => [frame.action, `${formatActionNumber(frame.action)} ${frame.story[0].slice(0, 60)}`]);
  const select = createSelect(options, (store.frames[index - 2] ?? store.frames[index + 1])?.action, {
    autofocus: true,
  });
  const title = tr("Move {action}", { action: formatActionNumber(action) });
  const showConsequences = () =>
    confirmRequest(title, { type: "reorder", action, after: Number(select.value) }).catch(reportCallError);
  const button = createButton(tr("Show the consequences"), showConsequences, { class: "primary" });
  openDialog(title, [createField(tr("To just after"), select), html("div", "buttons", button)]);
}

/** @param {number} action */
const startWhatIf = (action) =>
  pressButton({
    label: tr("What if, after {action}", { action: formatActionNumber(action) }),
    request: { type: "whatif", after: action },
    prompt: tr("A name for this what-if"),
    field: "name",
    value: table.controls.free_branch_name,
  });

/** @param {number} index */
function renderActionButtons(index) {
  const { action, has_form, flags = [] } = store.frames[index];
  const waiver = { request: { type: "waive", action }, prompt: tr("The reason (optional)"), field: "reason" };
  const dispute = { request: { type: "dispute", action }, prompt: tr("What is claimed?"), field: "claim" };
  return [
    createButton(tr("Change…"), () => changeAction(index), { class: "primary" }),
    renderButton({ label: tr("Drop…"), request: { type: "drop", action }, needs_confirmation: true }),
    createButton(tr("Insert after…"), () => composeAfter("insert", index)),
    has_form && createButton(tr("React…"), () => composeAfter("react", index)),
    store.lastIndex > 0 && createButton(tr("Move…"), () => moveAction(index)),
    createButton(tr("What if…"), () => startWhatIf(action)),
    renderButton({ label: tr("Dispute…"), ...dispute }),
    flags.some(([kind]) => kind === "breach") && renderButton({ label: tr("Waive…"), ...waiver }),
    renderButton({ label: tr("Rules and findings"), query: ["why", `#${action}`] }),
  ];
}

export function initializeActionMenu() {
  explanationHooks.renderButtons = renderActionButtons;
  logHooks.renderButtons = (index) => {
    const action = formatActionNumber(store.frames[index].action);
    return [
      createIconButton("edit", tr("Change {action}", { action }), () => changeAction(index)),
      createIconButton("more", tr("More for {action}", { action }), () => explainAction(index)),
    ];
  };
  composerHooks.renderPlacementButtons = () => {
    const { mode, number } = composer.placement;
    const index = store.findIndex(number);
    if (index === undefined || (mode !== "amend" && mode !== "insert")) return null;
    const typeInsertion = () => {
      resetComposer();
      prefillLine(`insert #${number} `);
    };
    const typeLine = mode === "amend" ? () => editAsLine(index) : typeInsertion;
    return createButton(tr("Type it instead"), typeLine, { class: "link", "data-key": "as line" });
  };
}
