// Adding units: the empty table, the form, the bestiary, and sheet files that are chosen or dropped.
/** @import {Field, Library, LibraryEntry} from "#types" */
import { normalizeText, tr } from "#config";
import { CallError, callServer } from "#connection";
import { closeDialog, openDialog, showNotice } from "#dialog";
import { createButton, createField, createSelect, createTextInput, html, replaceContent } from "#dom";
import { listUnits, store } from "#frame_store";
import { reportCallError, table } from "#live";
import { submitClick } from "#submissions";

const MAX_LISTED_ENTRIES = 50;

/** @param {Field} field */
function createControl({ name, value, values, placeholder }) {
  return values.length ? createSelect(values, value, { name }) : createTextInput({ name, value, placeholder });
}

/** @param {import("#types").Request} request */
async function submitUnits(request) {
  const isAdded = await submitClick(request);
  if (isAdded) showNotice(document.querySelector("#reply .line")?.textContent ?? "");
  return isAdded;
}

/** @param {string} side @param {Field[]} fields @param {() => object} getSharedFields */
function renderUnitForm(side, fields, getSharedFields) {
  const name = createTextInput({ required: true, autofocus: true, class: "wide" });
  const [major, minor] = [false, true].map((isMinor) =>
    fields.filter((field) => field.is_minor === isMinor).map((field) => createField(field.label, createControl(field))),
  );
  const form = html(
    "form",
    {},
    html("div", "inline-form", createField(tr("Name"), name), major, html("button", "primary", tr("Add"))),
    html("details", {}, html("summary", {}, tr("More of the sheet (optional)")), html("div", "inline-form", minor)),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form));
    if (!(await submitUnits({ type: "unit", side, name: name.value, values, ...getSharedFields() }))) return;
    form.reset();
    name.focus();
  };
  return form;
}

/** @param {LibraryEntry[]} entries @param {() => object} getSharedFields */
function renderEntryList(entries, getSharedFields) {
  const list = html("ul", "library");
  const search = html("input", {
    type: "search",
    "aria-label": tr("Search the sheets"),
    placeholder: tr("Search the sheets"),
  });
  /** @param {LibraryEntry} entry */
  const renderEntry = ({ file, index, name, side, summary }) => {
    const addUnit = () => submitUnits({ type: "sheets", file, indexes: [index], ...getSharedFields() });
    const button = createButton(tr("Add"), addUnit, { "aria-label": tr("Add {name}", { name }) });
    return html("li", {}, html("div", {}, html("bdi", side, name), html("small", "dim", summary)), button);
  };
  const renderMatches = () => {
    const words = normalizeText(search.value).split(/\s+/);
    const matches = entries.filter(({ name, summary }) =>
      words.every((word) => normalizeText(name + summary).includes(word)),
    );
    const omitted = matches.length - MAX_LISTED_ENTRIES;
    const note = !matches.length ? tr("None found.") : omitted > 0 && tr("and {count} more", { count: omitted });
    replaceContent(list, matches.slice(0, MAX_LISTED_ENTRIES).map(renderEntry), note && html("li", "dim", note));
  };
  search.oninput = renderMatches;
  renderMatches();
  return [search, list];
}

/** Return the inputs that apply to every unit that is added, and a function that reads them. @param {Library} library */
function createSharedFields({ position }) {
  const copies = html("input", { type: "number", min: 1, max: 500, value: 1 });
  const secret = html("input", { type: "checkbox" });
  const at = position && createControl(position);
  const element = html(
    "div",
    "inline-form",
    createField(tr("Copies"), copies),
    at && createField(position.label, at),
    html("label", "check", secret, tr("Hidden from players")),
  );
  const read = () => ({
    copies: Math.trunc(Number(copies.value)) || 1,
    secret: secret.checked,
    position: at?.value ?? "",
  });
  return { element, read };
}

function chooseFile() {
  const picker = html("input", { type: "file", accept: ".toml,.json,.txt,.js" });
  picker.onchange = () => picker.files?.[0] && uploadFile(picker.files[0]);
  picker.click();
}

/** @param {string} side */
export async function openRoster(side) {
  /** @type {Library | undefined} */
  const library = await callServer({ type: "library" }).catch(reportCallError);
  if (!library) return;
  const shared = createSharedFields(library);
  const entries = library.entries.filter((entry) => entry.side === side);
  openDialog(side === "pc" ? tr("Add PCs") : tr("Add foes"), [
    shared.element,
    renderUnitForm(side, library.fields, shared.read),
    html("h3", "eyebrow", side === "pc" ? tr("Or pick a ready-made PC") : tr("Or pick from the bestiary")),
    entries.length > 0 && renderEntryList(entries, shared.read),
    html("div", "buttons", createButton(tr("Open a sheet file…"), chooseFile), createButton(tr("Done"), closeDialog)),
  ]);
}

/** @param {File} file */
async function uploadFile(file) {
  const reply = await fetch(`sheets?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file })
    .then((response) => response.json())
    .catch(() => ({ error: tr("The table did not answer. Sending the same thing again is safe.") }));
  if (reply.error) return reportCallError(new CallError(reply.error));
  /** @type {Library} */
  const library = reply.result;
  const shared = createSharedFields(library);
  /** @param {object} fields */
  const submitFile = async (fields) => {
    if (await submitUnits({ type: "sheets", file: library.file, indexes: null, ...fields })) closeDialog();
  };
  const names = listUnits(store.getBoard(store.lastIndex)).map(({ name }) => name);
  const updateButton =
    library.entries.some(({ name }) => names.includes(name)) &&
    createButton(tr("Update their sheets"), () => submitFile({ updates: true }));
  const allButton = createButton(tr("Add everything in the file"), () => submitFile(shared.read()), {
    class: "primary",
    autofocus: true,
  });
  openDialog(file.name, [
    shared.element,
    library.entries.length > 0 && renderEntryList(library.entries, shared.read),
    library.warnings.map((warning) => html("p", "note", warning)),
    html("div", "buttons", allButton, updateButton, createButton(tr("Done"), closeDialog)),
  ]);
}

export function renderWelcome() {
  /** @param {string} title @param {string} text @param {import("#dom").Child} buttons */
  const renderStep = (title, text, buttons) =>
    html("li", "panel", html("h3", {}, title), html("p", "note", text), html("div", "buttons", buttons));
  const samples = (table.controls.samples ?? []).map(([name, title]) =>
    createButton(title, () => submitClick({ type: "sample", name })),
  );
  return html(
    "div",
    "welcome",
    html("h2", {}, tr("Set up your first fight")),
    html(
      "ol",
      {},
      renderStep(tr("1. Add the party"), tr("A name and HP are enough. You can also drop a sheet file on this page."), [
        createButton(tr("Add PCs"), () => openRoster("pc"), { class: "primary" }),
        createButton(tr("Open a sheet file…"), chooseFile),
      ]),
      renderStep(
        tr("2. Add the foes"),
        tr("Type them in, or pick them from the bestiary. Then start the battle."),
        createButton(tr("Add foes"), () => openRoster("foe"), { class: "primary" }),
      ),
      samples.length > 0 && renderStep(tr("Or look around first"), tr("Load a sample fight into this log."), samples),
    ),
  );
}

export function initializeFileDrop() {
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("receiving");
  };
  document.ondragleave = () => document.body.classList.remove("receiving");
  document.ondrop = (event) => {
    document.body.classList.remove("receiving");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    uploadFile(file);
  };
}
