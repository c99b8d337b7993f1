// The page's one modal dialog, and short notices.
/** @import {Child} from "#dom" */
import { tr } from "#config";
import { createButton, createField, createTextInput, getElement, html, replaceContent } from "#dom";

const NOTICE_MS = 5000;
const dialog = /** @type {HTMLDialogElement} */ (getElement("dialog"));
let noticeTimer = 0;

/** @param {string} title @param {Child} content @param {"narrow" | "medium" | "wide"} [width] */
export function openDialog(title, content, width = "medium") {
  getElement("dialog-title").textContent = title;
  replaceContent(getElement("dialog-body"), content);
  dialog.className = width;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  const autofocus = matchMedia("(hover: hover)").matches && dialog.querySelector("[autofocus]");
  (autofocus instanceof HTMLElement ? autofocus : getElement("close")).focus();
}

export const closeDialog = () => dialog.close();

export const isDialogOpen = () => dialog.open;

/** @param {string} message @param {string} [tone] */
export function showNotice(message, tone = "") {
  const notice = getElement("notice");
  notice.hidePopover();
  Object.assign(notice, { textContent: message, className: tone });
  notice.showPopover(); // the top layer is above an open dialog
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.hidePopover(), NOTICE_MS + message.length * 30);
}

/** @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on the table's network is plain HTTP, which has no clipboard API.
    const source = html("textarea", "unseen", text);
    (dialog.open ? dialog : document.body).append(source);
    source.select();
    const isCopied = document.execCommand("copy");
    source.remove();
    if (!isCopied) return openDialog(tr("Copy this text"), html("p", "copyable", text));
  }
  showNotice(tr("Copied."));
}

getElement("close").onclick = closeDialog;
dialog.onmousedown = (event) => {
  if (event.target === dialog) closeDialog();
};

/**
 * Ask for one line of text. Resolves with it, or with null if the dialog is closed.
 * @param {string} title
 * @param {string} prompt
 * @param {string} [value]
 * @param {(text: string) => Promise<boolean>} [accept] The dialog stays open, with its text, if this returns false.
 * @returns {Promise<string | null>}
 */
export function askForText(title, prompt, value = "", accept = async () => true) {
  const { promise, resolve } = Promise.withResolvers();
  const input = createTextInput({ value, autofocus: true, class: "full", maxlength: 2000 });
  const buttons = [html("button", "primary", tr("Confirm")), createButton(tr("Cancel"), closeDialog)];
  const form = html("form", {}, createField(prompt, input), html("div", "buttons", buttons));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!(await accept(input.value.trim()))) return;
    resolve(input.value.trim());
    if (form.isConnected) closeDialog();
  };
  dialog.onclose = () => dialog.open || resolve(null); // the event of an earlier close can come after this one opened
  openDialog(title, form, "narrow");
  input.select();
  return promise;
}
