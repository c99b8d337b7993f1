// The GM's line box: its preview, its history, pasted lines, and input methods.
import { composer, confirmForm } from "#action_form";
import { renderPreview } from "#buttons";
import { CallError, callServer } from "#connection";
import { isDialogOpen } from "#dialog";
import { getElement, replaceContent } from "#dom";
import { onTableUpdate } from "#live";
import { currentTab } from "#navigation";
import { submitRequest } from "#submissions";

const PREVIEW_DELAY_MS = 120;
const MAX_VISIBLE_ROWS = 5;
const IME_KEY_CODE = 229;

const input = /** @type {HTMLTextAreaElement} */ (getElement("line"));
/** @type {string[]} */
const sentLines = [];
/** @type {string[]} Unsent text that a prefilled line replaced. It returns when that line is sent or cleared. */
const displacedTexts = [];
let historyIndex = 0;
let previewTimer = 0;
let composedText = "";
let restoredCount = 0; // lines that came back to the box since the last submission

async function renderLinePreview() {
  const text = input.value;
  try {
    const preview = await callServer({ type: "preview", request: text.trim().split("\n")[0] });
    if (input.value === text) replaceContent(getElement("line-preview"), renderPreview({ ...preview, line: "" }));
  } catch (error) {
    if (!(error instanceof CallError)) throw error; // the connection's state is shown elsewhere
  }
}

function handleInput() {
  input.rows = Math.min(MAX_VISIBLE_ROWS, input.value.split("\n").length);
  clearTimeout(previewTimer);
  if (input.value.trim()) previewTimer = setTimeout(renderLinePreview, PREVIEW_DELAY_MS);
  else replaceContent(getElement("line-preview"));
}

/** @param {string} text */
function setText(text) {
  input.value = text;
  handleInput();
}

/** Put `line` in the box for editing, and keep what was being typed. @param {string} line */
export function prefillLine(line) {
  if (input.value.trim()) displacedTexts.push(input.value);
  setText(line);
  input.focus();
}

/** A line that is refused comes back to the box, followed by the lines that waited behind it. @param {string} line */
async function submitLine(line) {
  if (await submitRequest(line)) return;
  const lines = input.value ? input.value.split("\n") : [];
  lines.splice(restoredCount++, 0, line);
  setText(lines.join("\n"));
}

function submitLines() {
  const lines = input.value.split("\n").filter((line) => line.trim() && !line.trim().startsWith("//"));
  if (!lines.length) return;
  historyIndex = sentLines.push(...lines);
  restoredCount = 0;
  setText(displacedTexts.pop() ?? "");
  for (const line of lines) submitLine(line);
}

/**
 * Enter inside a composition belongs to the input method. In Japanese it only confirms a candidate. In Korean the last
 * syllable is always being composed, so the line is sent once that ends; a repeated Enter then finds the box empty.
 * @param {KeyboardEvent} event
 */
function handleCompositionKey(event) {
  if (!(event.key === "Enter" || event.code.endsWith("Enter")) || !/\p{Script=Hangul}/u.test(composedText)) return;
  const submitSoon = () => setTimeout(submitLines);
  if (event.isComposing) input.addEventListener("compositionend", submitSoon, { once: true });
  else submitSoon();
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  if (event.isComposing || event.keyCode === IME_KEY_CODE) return handleCompositionKey(event);
  const historyOffset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    if (event.repeat) return;
    if (input.value.trim()) submitLines();
    else if (composer.form) confirmForm();
  } else if (event.key === "Escape" && input.value) {
    event.stopPropagation();
    setText(displacedTexts.pop() ?? "");
  } else if (historyOffset && !input.value.includes("\n")) {
    event.preventDefault();
    historyIndex = Math.max(0, Math.min(sentLines.length, historyIndex + historyOffset));
    setText(sentLines[historyIndex] ?? "");
  }
}

/** Text that is typed anywhere on the battle tab goes to the box. An input method needs the focus there beforehand. */
function captureTyping() {
  const canCaptureTyping = () =>
    currentTab === "battle" && !isDialogOpen() && !document.activeElement?.matches("input, textarea, select");
  /** @param {KeyboardEvent} event */
  const handleTyping = (event) => {
    if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey && canCaptureTyping()) {
      input.focus();
      event.stopPropagation();
    }
  };
  document.addEventListener("keydown", handleTyping, { capture: true });
  document.addEventListener("click", (event) => {
    const isMouseClick = event.detail > 0 && matchMedia("(hover: hover)").matches;
    if (isMouseClick && canCaptureTyping() && !String(getSelection())) input.focus({ preventScroll: true });
  });
}

export function initializeLineInput() {
  input.onkeydown = handleKey;
  input.oninput = handleInput;
  input.addEventListener("compositionupdate", ({ data }) => (composedText = data || composedText));
  getElement("send").onclick = submitLines;
  onTableUpdate(handleInput);
  captureTyping();
}
