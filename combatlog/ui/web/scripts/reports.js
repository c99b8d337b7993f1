// Draws a Report: the server's layout of an audit, a diff, evidence or an explanation.
/** @import {Child} from "#dom" */
/** @import {Button, Entry, Report, Section} from "#types" */
import { formatActionNumber, tr } from "#config";
import { cursor } from "#cursor";
import { copyText, openDialog } from "#dialog";
import { createButton, html } from "#dom";
import { createActionLink } from "#explanation";
import { store } from "#frame_store";
import { createHighlighter, renderCitation, renderFlag, renderStyledLines } from "#sentences";

/** A live page handles the buttons that send a request or a query. */
export const reportHooks = {
  /** @type {(button: Button) => void} */
  pressButton() {},
};

/** @param {Button[]} [buttons] */
function renderButtons(buttons = []) {
  const elements = buttons.map((button) =>
    createButton(button.label, () => (button.report ? openReport(button.report) : reportHooks.pressButton(button))),
  );
  return elements.length > 0 && html("div", "buttons", elements);
}

/** Link each action number in `text` that the page has. @param {string} text @param {(text: string) => Child} highlight */
const linkActions = (text, highlight) =>
  text.split(/((?<!\w)[#P]\d+)/).map((part, position) => {
    if (position % 2 === 0) return highlight(part);
    const index = store.findIndex(Number(part.slice(1)));
    return index !== undefined && part[0] === formatActionNumber(0)[0] ? createActionLink(index) : part;
  });

/** @param {Entry} entry @param {(text: string) => Child} highlight */
function renderEntry({ line, flags = [], buttons, depth = 0 }, highlight) {
  const spans = line.map(([style, text]) => html("span", style, linkActions(text, highlight)));
  const isDetail = /^ {6}/.test(line[0]?.[1] ?? "") || /^ {4}\S/.test(line.map(([, text]) => text).join(""));
  return html(
    "li",
    { class: [depth > 0 && "nested", isDetail && "detail"], style: { marginLeft: `${depth * 18}px` } },
    html("div", "story", html("p", {}, spans), flags.map(renderFlag)),
    renderButtons(buttons),
  );
}

/** @param {string[][]} table The first row holds the column headings. */
function renderTable([headings, ...rows]) {
  const headingCells = headings.map((heading) => (heading ? html("th", { scope: "col" }, heading) : html("td")));
  const bodyRows = rows.map(([name, ...cells]) => {
    const dataCells = cells.map((cell) => html("td", {}, renderCitation(cell)));
    return html("tr", {}, html("th", { scope: "row" }, name), dataCells);
  });
  return html("table", "grid", headings.some(Boolean) && html("tr", {}, headingCells), bodyRows);
}

/** @param {Section[]} sections @returns {Child} */
export function renderSections(sections) {
  const highlight = createHighlighter(cursor.index);
  return sections.map(({ title, note, table, entries, monospaced, buttons, copyable = [] }) => {
    const copyButtons = copyable.map((text, index) => {
      const label = copyable.length > 1 ? tr("Copy part {number}", { number: index + 1 }) : tr("Copy for the chat");
      return createButton(label, () => copyText(text));
    });
    const items = entries?.map((entry) => renderEntry(entry, highlight));
    return html(
      "section",
      "panel",
      title && html("h2", {}, title),
      note && html("p", "note", note),
      table && renderTable(table),
      items && html("ul", "entries", items),
      monospaced && html("div", "terminal", renderStyledLines(monospaced)),
      renderButtons(buttons),
      copyButtons.length > 0 && html("div", "buttons", copyButtons),
    );
  });
}

/** @param {Report} report */
export const openReport = (report) => openDialog(report.title, renderSections(report.sections), "wide");

/** @param {number} action @param {import("#types").Flag} flag @returns {Entry} */
const buildFlagEntry = (action, flag) => ({ line: [["", formatActionNumber(action)]], flags: [flag] });

/** Return the findings and disputes that the frames hold, with the disputes whose action was dropped. */
export function buildRulingSections() {
  const findings = store.listFlagged().filter(({ flag }) => !["dispute", "ruling"].includes(flag[0]));
  return Object.entries({
    [tr("Disputes")]: store.disputes.map(([action, flag]) => buildFlagEntry(action, flag)),
    [tr("Findings")]: findings.map(({ index, flag }) => buildFlagEntry(store.frames[index].action, flag)),
  }).map(([title, entries]) => ({ title, entries: entries.reverse(), note: entries.length ? "" : tr("None found.") }));
}
