// Sends the requests that write, one at a time, and shows the line and the result of each.
/** @import {Child} from "#dom" */
/** @import {Receipt, Submittable} from "#types" */
import { tr } from "#config";
import { CallError, callServer, createCallId } from "#connection";
import { isAtLatest, stepTo } from "#cursor";
import { askForText, isDialogOpen, showNotice } from "#dialog";
import { getElement, html, replaceContent } from "#dom";
import { store } from "#frame_store";
import { table } from "#live";
import { currentTab, openTab } from "#navigation";
import { openReport } from "#reports";
import { renderStyledLines } from "#sentences";

/** @typedef {{version?: number, branch?: string}} Position The state of the log that a request was made against. */
/** @typedef {{position?: Position, focusField?: (field: string) => boolean}} SubmitOptions */

/** @type {Promise<Position | null> | undefined} Resolves to the position after the last request, or null if refused. */
let lastSubmission;
/** @type {{text: string, id: string, position: Position} | undefined} A request that may or may not have been applied. */
let unanswered;

/** The GM's page runs the simulation that a typed line asks for. */
export const submissionHooks = {
  /** @type {(fields: object) => void} */
  openSimulation() {},
};

const isSubmitting = () => lastSubmission !== undefined;

/** @returns {Position} */
export const getPosition = () => ({ version: table.controls.version, branch: table.controls.branch });

/** @param {string} tone @param {Child[]} content */
function showReply(tone, ...content) {
  const region = getElement("reply");
  region.className = tone;
  replaceContent(region, content);
  region.scrollTop = 0;
}

/** @param {Submittable} request @param {Position} position @param {string[]} answers @returns {Promise<Receipt>} */
async function sendRequest(request, position, answers) {
  const text = JSON.stringify([request, answers]);
  const attempt = unanswered?.text === text ? unanswered : { text, id: createCallId(), position };
  unanswered = undefined;
  const call = { type: "submit", request, answers, ...attempt.position, is_behind: !isAtLatest() };
  try {
    return await callServer(call, { id: attempt.id });
  } catch (error) {
    if (error instanceof CallError && error.details.isTimeout) unanswered = attempt;
    throw error;
  }
}

/** @param {Receipt} receipt */
function showReceipt({ line, lines, report, tab, simulation }) {
  showReply("", line && html("p", "line", line), renderStyledLines(lines));
  if (report) openReport(report);
  else if (simulation) submissionHooks.openSimulation(simulation);
  else if (tab) openTab(tab);
  else if (currentTab !== "battle") showNotice(line);
  else if (!isAtLatest()) stepTo(store.lastIndex);
}

/**
 * @param {Submittable} request @param {Position} position @param {SubmitOptions} options @param {string[]} answers
 * @returns {Promise<Position | null>}
 */
async function runSubmission(request, position, options, answers = []) {
  showReply("pending", html("p", {}, tr("Sending…"), " ", typeof request === "string" && request));
  try {
    const receipt = await sendRequest(request, position, answers);
    showReceipt(receipt);
    return { version: receipt.version ?? position.version, branch: receipt.branch ?? position.branch };
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const { missing } = error.details;
    showReply("refused", html("p", {}, missing?.question ?? error.message));
    if (!missing && (isDialogOpen() || currentTab !== "battle")) showNotice(error.message, "bad");
    if (!missing || options.focusField?.(missing.field)) return null;
    const answer = await askForText(missing.question, tr("A total such as 11, or the faces such as 3,4"));
    return answer ? runSubmission(request, position, options, [...answers, answer]) : null;
  }
}

/**
 * Send `request` after those before it, and resolve with whether it was applied. A refusal cancels those that wait.
 * @param {Submittable} request
 * @param {SubmitOptions} [options]
 */
export async function submitRequest(request, options = {}) {
  const previous = lastSubmission ?? Promise.resolve(options.position ?? getPosition());
  const submission = previous.then((position) => position && runSubmission(request, position, options));
  lastSubmission = submission;
  document.body.classList.add("submitting");
  try {
    return (await submission) !== null;
  } finally {
    if (lastSubmission === submission) lastSubmission = undefined;
    document.body.classList.toggle("submitting", isSubmitting());
  }
}

/** Submit for a click. A second click before the reply is taken for a double click. @type {typeof submitRequest} */
export const submitClick = async (request, options) => !isSubmitting() && submitRequest(request, options);
