// The panel under the board: a unit's actions and the open reactions, then the chosen action's fields and preview.
/** @import {Child} from "#dom" */
/** @import {Choice, Field, FormView, StyledLine} from "#types" */
import {
  canCompose,
  canConfirm,
  composer,
  confirmForm,
  resetComposer,
  selectActor,
  selectPosition,
  startForm,
  updateForm,
} from "#action_form";
import { boardControls } from "#board_controls";
import { renderPreview } from "#buttons";
import { config, formatActionNumber, tr } from "#config";
import { cursor, onCursorChange } from "#cursor";
import { isDialogOpen } from "#dialog";
import {
  createButton,
  createField,
  createSelect,
  createTextInput,
  focusControl,
  getElement,
  html,
  replaceContent,
} from "#dom";
import { findUnit, store } from "#frame_store";
import { table } from "#live";
import { formatFlags, renderName, renderStyledLines } from "#sentences";

export const composerHooks = {
  /** @type {(key: string) => Child} Buttons beside the name of the actor. */
  renderActorButtons: () => null,
  /** @type {() => Child} Buttons beside the title of a correction. */
  renderPlacementButtons: () => null,
  confirmLabel: tr("Confirm"),
};

const MAX_INLINE_LINES = 2;
const region = getElement("composer");
const [heading, selection, fields, footer] = ["heading", "selection", "fields", "footer"].map((part) =>
  html("div", `composer-${part}`),
);
let renderedFields = "";
let showsMinorFields = false;
let expandedActor = ""; // the unit whose minor choices are shown
let isUsingKeyboard = false;

/** @param {Choice} choice */
function renderChoice(choice) {
  const violation = choice.flags[0];
  return createButton([choice.label, violation && html("small", {}, violation[1])], () => startForm(choice), {
    class: ["choice", violation && "illegal"],
    title: [choice.hint, formatFlags(choice.flags)].filter(Boolean).join("\n"),
    "data-key": `choice ${choice.unit} ${choice.key}`,
  });
}

/** @param {Choice[]} choices @param {string} kind */
const renderChoiceGroups = (choices, kind) =>
  [...Map.groupBy(choices, ({ group }) => group)].map(([group, members]) =>
    html(
      "div",
      { class: ["choice-group", kind, group && "labelled"] },
      group && html("span", "eyebrow", group),
      members.map(renderChoice),
    ),
  );

/** @param {string} key */
function renderUnitLabel(key) {
  const unit = findUnit(store.getBoard(cursor.index), key);
  return unit && html("span", `unit-label ${unit.side}`, html("span", "token", unit.number), renderName(unit.name));
}

function renderPlacement() {
  const { mode, number } = composer.placement;
  const action = formatActionNumber(number);
  const titles = {
    record: "",
    amend: tr("Changing {action}", { action }),
    insert: tr("Inserting after {action}", { action }),
    react: tr("Reacting to {action}", { action }),
    accept: tr("Editing a declaration"),
  };
  return titles[mode] && html("span", "chip corrected", titles[mode]);
}

/** @param {FormView} view */
function formatInstruction({ choice, preview, max_targets }) {
  if (choice.selects === "position") return preview ? "" : tr("Choose where to go.");
  if (choice.selects === "square") return preview ? "" : tr("Choose a square on the map.");
  if (choice.selects !== "units") return "";
  if (max_targets !== 1) return tr("Choose the targets on the board.");
  return preview && composer.placement.mode === "record" ? "" : tr("Choose a target on the board.");
}

/** @param {FormView} view */
function renderSelection(view) {
  const rowButtons = Object.entries(view.positions).map(([position, { label, flags }]) =>
    createButton([label, flags[0] && html("small", {}, flags[0][1])], () => selectPosition(position), {
      class: ["choice", flags.length > 0 && "illegal"],
      title: formatFlags(flags),
      "aria-pressed": String(view.position === position),
      "data-key": `position ${position}`,
    }),
  );
  const chosen = view.options.filter(([, , isChosen]) => isChosen).map(([name]) => name);
  const optionButtons = view.options.map(([name, label, isChosen]) => {
    const options = isChosen ? chosen.filter((each) => each !== name) : [...chosen, name];
    const attributes = { class: "choice", "aria-pressed": String(isChosen), "data-key": `option ${name}` };
    return createButton(label, () => updateForm({ options }), attributes);
  });
  return [!view.grid.length && rowButtons, optionButtons];
}

/** @param {Field} field */
function renderField({ name, label, value, values, placeholder }) {
  const current = composer.form?.fields?.[name] ?? value;
  const attributes = { "data-key": `field ${name}` };
  const control = values.length
    ? createSelect(values, current, attributes)
    : createTextInput({ ...attributes, value: current, placeholder });
  control.oninput = () => updateForm({ fields: { ...composer.form?.fields, [name]: control.value } });
  return createField(label, control);
}

/** The inputs are replaced only when their list changes, so that typing is never interrupted. @param {Field[]} all */
function renderFields(all) {
  const shown = all.filter((field) => showsMinorFields || !field.is_minor || field.value);
  const signature = JSON.stringify([composer.form?.unit, composer.form?.choice, composer.placement, shown]);
  if (signature === renderedFields) return;
  renderedFields = signature;
  const showAll = () => {
    showsMinorFields = true;
    renderFields(all);
    focusControl(fields, `field ${all.find((field) => !shown.includes(field))?.name}`);
  };
  replaceContent(
    fields,
    shown.map(renderField),
    shown.length < all.length && createButton(tr("More…"), showAll, { class: "link" }),
  );
}

function cancelStep() {
  if (composer.form && composer.form.choice !== null) selectActor(composer.form.unit);
  else resetComposer();
}

/** A correction's report is shown above the log, so that the board stays in view. @param {StyledLine[]} [lines] */
function renderConsequences(lines = []) {
  document.getElementById("consequences")?.replaceChildren(...renderStyledLines(lines));
}

/** @param {FormView} view */
function renderForm(view) {
  const { choice, preview, targets } = view;
  expandedActor = "";
  const chooseAnother = () => selectActor(choice.unit);
  const isEditing = composer.form?.choice === null && composer.placement.mode === "amend";
  const instruction = formatInstruction(view);
  replaceContent(
    heading,
    renderPlacement(),
    renderUnitLabel(choice.unit),
    html("b", { title: choice.hint }, choice.label),
    targets.length > 0 && [html("span", "dim", "→"), targets.map(renderUnitLabel)],
    instruction && html("span", "instruction", instruction),
    html("span", "hint", choice.hint),
    isEditing && createButton(tr("Another action…"), chooseAnother, { class: "link", "data-key": "another" }),
    composerHooks.renderPlacementButtons(),
  );
  replaceContent(selection, renderSelection(view));
  renderFields(view.fields);
  const isLong = composer.placement.mode !== "record" && (preview?.lines?.length ?? 0) > MAX_INLINE_LINES;
  const showsAside = isLong && matchMedia("(min-width: 761px)").matches;
  renderConsequences(showsAside ? preview?.lines : []);
  const confirmAttributes = { class: "primary", "data-key": "confirm", "aria-disabled": String(!canConfirm()) };
  replaceContent(
    footer,
    html(
      "div",
      { class: ["preview", composer.isStale && "stale"], tabindex: preview && 0 },
      preview && renderPreview(showsAside ? { ...preview, lines: [] } : preview),
    ),
    createButton(tr("Cancel"), cancelStep, { "data-key": "cancel" }),
    createButton(composerHooks.confirmLabel, confirmForm, confirmAttributes),
  );
}

function formatPrompt() {
  if (composer.placement.mode === "react") return tr("Choose a reaction, or the unit that reacts.");
  return boardControls.actor ? tr("Choose an action.") : tr("Choose a unit on the board.");
}

function renderChoices() {
  const { actor } = boardControls;
  const isCorrecting = composer.placement.mode !== "record";
  const reactions = isCorrecting ? [] : table.controls.reactions;
  replaceContent(
    heading,
    renderPlacement(),
    renderUnitLabel(actor),
    html("span", "instruction", formatPrompt()),
    html("span", "hint"),
    isCorrecting
      ? [composerHooks.renderPlacementButtons(), createButton(tr("Cancel"), resetComposer, { "data-key": "cancel" })]
      : actor && composerHooks.renderActorButtons(actor),
  );
  const shown = composer.choices.filter((choice) => expandedActor === actor || !choice.is_minor);
  const showAll = () => {
    expandedActor = actor;
    renderComposer();
  };
  const moreButton = shown.length < composer.choices.length && createButton(tr("More…"), showAll, { class: "link" });
  replaceContent(selection, renderChoiceGroups(reactions, "reactions"), renderChoiceGroups(shown, ""), moreButton);
  showsMinorFields = false;
  renderFields([]);
  renderConsequences();
  replaceContent(footer);
}

/** Move the keyboard's focus to the next thing to choose. @param {FormView} view @param {"choice" | "selection"} cause */
function advanceFocus(view, cause) {
  const board = getElement("board");
  const target = board.querySelector("button.square[tabindex='0'], .card.legal button.who, button.member.legal");
  const needsSelection = cause === "choice" && !view.preview;
  if (needsSelection && target instanceof HTMLElement) {
    if (isUsingKeyboard) target.focus();
    else target.scrollIntoView({ block: "nearest" });
  } else if (isUsingKeyboard && needsSelection) selection.querySelector("button")?.focus();
  else if (isUsingKeyboard && (cause === "choice" || view.max_targets === 1 || view.choice.selects !== "units"))
    focusControl(footer, "confirm");
}

/** @param {"choice" | "selection"} [cause] */
function renderComposer(cause) {
  const view = boardControls.form;
  const hadFocus = region.contains(document.activeElement);
  const hasActor = config.gm ? store.getBoard(cursor.index).units.length > 0 : table.controls.actor !== "";
  region.hidden = !canCompose() || !hasActor;
  region.classList.toggle("correcting", composer.placement.mode !== "record");
  document.body.classList.toggle("composing", view !== null);
  if (view) renderForm(view);
  else renderChoices();
  if (view && cause) advanceFocus(view, cause);
  else if (hadFocus && !region.contains(document.activeElement)) selection.querySelector("button")?.focus();
}

export function initializeComposer() {
  replaceContent(region, heading, selection, fields, footer);
  composer.render = renderComposer;
  onCursorChange(() => renderComposer());
  fields.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target instanceof HTMLInputElement) confirmForm();
  };
  document.addEventListener("pointerdown", () => (isUsingKeyboard = false));
  document.addEventListener("keydown", (event) => {
    isUsingKeyboard = true;
    const isOpen = composer.form || table.isCorrecting;
    if (event.key === "Escape" && isOpen && !isDialogOpen() && !event.isComposing) cancelStep();
  });
}
