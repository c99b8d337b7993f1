// The dialog that a card opens for the GM: HP and other pools, statuses, and the sheet.
/** @import {Request, UnitView} from "#types" */
import { renderButton } from "#buttons";
import { normalizeText, tr } from "#config";
import { callServer } from "#connection";
import { closeDialog, openDialog } from "#dialog";
import { createButton, createField, createSelect, createTextInput, html } from "#dom";
import { reportCallError } from "#live";
import { renderSections } from "#reports";
import { submitClick } from "#submissions";

/** @param {Request} command */
async function submitCommand(command) {
  if (await submitClick({ type: "record", commands: [command] })) closeDialog();
}

/** Return the integer in `input`, in any width, or undefined if it is empty. @param {HTMLInputElement} input */
const readInteger = (input) => (input.value.trim() ? Number(normalizeText(input.value)) : undefined);

/** @param {import("#dom").Attributes} [attributes] */
const createIntegerInput = (attributes) =>
  createTextInput({ inputmode: "numeric", pattern: String.raw`\s*-?[0-9０-９]{1,10}\s*`, ...attributes });

/** @param {() => void} submit @param {import("#dom").Child[]} children */
function createForm(submit, ...children) {
  const form = html("form", "inline-form", children);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return form;
}

/** @param {string} key @param {UnitView} view @param {boolean} hasFocus */
function renderHpForm(key, { kinds }, hasFocus) {
  const amount = createTextInput({ required: true, autofocus: hasFocus, placeholder: "7 / 2d6" });
  const kind = createSelect(kinds, "");
  /** @param {string} does */
  const changeHp = (does) => {
    if (!amount.reportValidity()) return;
    const text = normalizeText(amount.value).replaceAll(" ", "");
    const roll = /^\d+$/.test(text) ? { total: Number(text) } : { formula: text };
    submitCommand({ type: "hp", does, targets: [key], amount: roll, kind: does === "damage" ? kind.value : "" });
  };
  return createForm(
    () => changeHp("damage"),
    createField(tr("Amount"), amount),
    kinds.length > 1 && createField(tr("Kind"), kind),
    html("button", { class: "primary", title: tr("Deal damage that armour reduces.") }, tr("Damage")),
    createButton(tr("Lose"), () => changeHp("lose"), { title: tr("Take HP directly.") }),
    createButton(tr("Heal"), () => changeHp("heal")),
  );
}

/** @param {string} key @param {UnitView} view @param {string} focusedPool */
function renderPoolForm(key, { pools }, focusedPool) {
  const inputs = pools.map(([, label, value]) => createIntegerInput({ value, autofocus: label === focusedPool }));
  const setValues = () => {
    const entries = pools.map(([name], index) => [name, readInteger(inputs[index])]);
    const changed = entries.filter(([, value], index) => value !== undefined && value !== pools[index][2]);
    if (changed.length) submitCommand({ type: "set", targets: [key], values: Object.fromEntries(changed) });
  };
  const fields = pools.map(([, label], index) => createField(label, inputs[index]));
  return createForm(setValues, fields, html("button", {}, tr("Set")));
}

/** @param {string} key @param {UnitView} view */
function renderStatusForm(key, { status_names }) {
  const name = createTextInput({ required: true, list: "status-names", class: "wide" });
  const [value, rounds] = [createIntegerInput(), createIntegerInput()];
  const addStatus = () => {
    const status = { name: name.value.trim(), value: readInteger(value), rounds: readInteger(rounds) };
    submitCommand({ type: "status", targets: [key], gains: [status] });
  };
  const suggestions = status_names.map((each) => new Option(each));
  return createForm(
    addStatus,
    createField(tr("Status"), name),
    html("datalist", { id: "status-names" }, suggestions),
    createField(tr("Value"), value),
    createField(tr("Rounds"), rounds),
    html("button", {}, tr("Add")),
  );
}

/** @param {string} key @param {string} [pool] The label of the pool that was clicked. */
export async function openUnitEditor(key, pool = "") {
  /** @type {UnitView | undefined} */
  const view = await callServer({ type: "unit", unit: key }).catch(reportCallError);
  if (!view) return;
  const otherPool = pool === view.pools[0]?.[1] ? "" : pool;
  const cures = view.cures.map((button) => renderButton(button, { class: "cure", title: tr("Remove this status") }));
  const buttons = view.buttons.map((button) => renderButton(button));
  openDialog(view.name, [
    renderHpForm(key, view, !otherPool),
    renderPoolForm(key, view, otherPool),
    renderStatusForm(key, view),
    cures.length > 0 && html("div", "buttons", cures),
    html("div", "buttons", buttons),
    view.sheet.length > 0 && html("details", {}, html("summary", {}, tr("Sheet")), renderSections(view.sheet)),
  ]);
}
