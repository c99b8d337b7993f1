// Starts the parts that every page has.
import { renderBoard, revealChangedUnits } from "#board";
import { loadPreference, savePreference } from "#config";
import { onCursorChange } from "#cursor";
import { getElement, html, replaceContent } from "#dom";
import { renderLog } from "#log";
import { tabRenderers } from "#navigation";
import { buildRulingSections, renderSections } from "#reports";
import { initializeSearch } from "#search";
import { initializeTransport } from "#transport";

function initializeTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = loadPreference("theme") ?? "";
  getElement("theme").onclick = () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    savePreference("theme", dataset.theme);
  };
}

/** @param {HTMLElement} panel @param {import("#types").Section[]} sections */
export const renderReportTab = (panel, sections) =>
  replaceContent(panel, html("div", "panels", renderSections(sections)));

export function initializeViewer() {
  initializeTheme();
  initializeTransport();
  initializeSearch();
  tabRenderers.audit = (panel) => renderReportTab(panel, buildRulingSections());
  onCursorChange((cause) => {
    renderBoard();
    renderLog(cause);
    revealChangedUnits();
  });
}
