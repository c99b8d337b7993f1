// Carries out a Button from the server: it asks for text, shows the consequences, and submits the request.
/** @import {Button, Preview, Request} from "#types" */
import { tr } from "#config";
import { callServer } from "#connection";
import { askForText, closeDialog, openDialog } from "#dialog";
import { createButton, html } from "#dom";
import { REPORT_TIMEOUT_MS, reportCallError } from "#live";
import { openReport } from "#reports";
import { renderFlag, renderStyledLines } from "#sentences";
import { getPosition, submitClick } from "#submissions";

/** @param {Preview} preview */
export const renderPreview = ({ line, lines = [], flags = [], odds = [], error }) => [
  line && html("p", "line", line),
  error && html("p", "refusal", error),
  flags.map(renderFlag),
  renderStyledLines(lines),
  odds.map((sentence) => html("p", "odds", sentence)),
];

/** Show what `request` would do, and submit it if the GM confirms. @param {string} title @param {Request} request */
export async function confirmRequest(title, request) {
  const position = getPosition();
  /** @type {Preview} */
  const preview = await callServer({ type: "preview", request }, { timeout: REPORT_TIMEOUT_MS });
  const confirm = () => {
    closeDialog();
    submitClick(request, { position });
  };
  const buttons = [
    !preview.error && createButton(tr("Confirm"), confirm, { class: "primary", autofocus: true }),
    createButton(tr("Cancel"), closeDialog),
  ];
  openDialog(title, [html("div", "preview", renderPreview(preview)), html("div", "buttons", buttons)]);
}

/** Return a copy of `request` with `text` at `path`, such as `commands.0.text`. @param {Request} request @param {string} path @param {string} text */
function setField(request, path, text) {
  const copy = structuredClone(request);
  const keys = path.split(".");
  const parent = keys.slice(0, -1).reduce((/** @type {any} */ node, key) => node[key], copy);
  parent[keys[keys.length - 1]] = text;
  return copy;
}

/** @param {Button} button */
async function runButton({ label, request, query, report, prompt, field, value, needs_confirmation }) {
  if (report) return openReport(report);
  if (query) return openReport(await callServer({ type: "report", query }, { timeout: REPORT_TIMEOUT_MS }));
  if (!request) return;
  if (needs_confirmation) return confirmRequest(label, request);
  if (!prompt || !field) {
    closeDialog();
    return submitClick(request);
  }
  await askForText(label, prompt, value, (text) => submitClick(setField(request, field, text)));
}

/** @param {Button} button */
export const pressButton = (button) => runButton(button).catch(reportCallError);

/** @param {Button} button @param {import("#dom").Attributes} [attributes] */
export const renderButton = (button, attributes) => createButton(button.label, () => pressButton(button), attributes);
