// The entry point of the GM's page.
/** @import {DeclarationView} from "#types" */
import { canCompose, composer, initializeActionForm, startPlacement } from "#action_form";
import { initializeActionMenu } from "#action_menu";
import { boardControls } from "#board_controls";
import { pressButton, renderButton } from "#buttons";
import { composerHooks, initializeComposer } from "#composer";
import { tr } from "#config";
import { callServer } from "#connection";
import { isAtLatest, onCursorChange } from "#cursor";
import { createButton, createIconButton, getElement, html, replaceContent } from "#dom";
import { initializeDragging } from "#drag";
import { explainPool } from "#explanation";
import { store } from "#frame_store";
import { initializeLineInput } from "#line_input";
import { openLinks } from "#links";
import { initializeLivePage, REPORT_TIMEOUT_MS, renderLiveStatistics, reportCallError, table } from "#live";
import { openTab, tabRenderers } from "#navigation";
import { reportHooks } from "#reports";
import { initializeFileDrop, openRoster, renderWelcome } from "#roster";
import { renderFlag } from "#sentences";
import { openSimulation, renderWinChancePanel } from "#simulation";
import { submissionHooks, submitClick } from "#submissions";
import { openTableMenu } from "#table_menu";
import { openUnitEditor } from "#unit_editor";
import { initializeViewer, renderReportTab } from "#viewer";

/** @param {DeclarationView} declaration */
function renderDeclaration({ number, text, line, flags }) {
  const decline = {
    request: { type: "decline", declaration: number },
    prompt: tr("The reason (optional)"),
    field: "reason",
  };
  const editDeclaration = () => startPlacement({ mode: "accept", number }, store.lastIndex);
  return html(
    "li",
    {},
    html("span", "chip pc", tr("declared")),
    html("div", "story", html("p", {}, html("b", {}, text), " ", html("span", "line", line)), flags.map(renderFlag)),
    renderButton(
      { label: tr("Accept"), request: { type: "accept", declaration: number } },
      { class: "primary", "data-key": `accept ${number}` },
    ),
    createButton(tr("Edit"), editDeclaration, { "data-key": `edit ${number}` }),
    renderButton({ label: tr("Decline"), ...decline }, { "data-key": `decline ${number}` }),
  );
}

function renderInbox() {
  const disputeCount = store.disputes.filter(([, [kind]]) => kind === "dispute").length;
  const disputes = html(
    "li",
    {},
    html("span", "chip dispute", disputeCount),
    html("div", "story", tr("Disputes await your ruling.")),
    createButton(tr("Show"), () => openTab("audit"), { "data-key": "disputes" }),
  );
  replaceContent(getElement("inbox"), table.controls.declarations.map(renderDeclaration), disputeCount > 0 && disputes);
}

function renderWhatIfBanner() {
  const { branch = "main" } = table.controls;
  const banner = getElement("whatif");
  banner.hidden = branch === "main";
  document.body.classList.toggle("on-what-if", !banner.hidden);
  replaceContent(
    banner,
    html("b", {}, tr("WHAT-IF {name}", { name: branch })),
    html("span", "explanation", tr("Players do not see this.")),
    renderButton({ label: tr("Compare"), query: ["compare", branch] }, { "data-key": "compare" }),
    renderButton(
      { label: tr("Make it real"), request: { type: "keep", name: branch }, needs_confirmation: true },
      { "data-key": "keep" },
    ),
    renderButton(
      { label: tr("Back to the real fight"), request: { type: "switch", name: "main" } },
      { "data-key": "switch" },
    ),
  );
}

function renderCommandBar() {
  const { advance, can_undo, can_redo } = table.controls;
  getElement("advance").textContent = advance?.label ?? tr("Add foes");
  getElement("advance").ariaDisabled = String(!isAtLatest() || table.isCorrecting);
  getElement("undo").ariaDisabled = String(!can_undo);
  getElement("redo").ariaDisabled = String(!can_redo);
}

function initializeCommandBar() {
  const handlers = {
    advance: () => (table.controls.advance ? pressButton(table.controls.advance) : openRoster("foe")),
    undo: () => submitClick({ type: "undo" }),
    redo: () => submitClick({ type: "redo" }),
    links: () => openLinks(),
    menu: openTableMenu,
  };
  for (const [id, handler] of Object.entries(handlers)) {
    getElement(id).onclick = () => getElement(id).ariaDisabled === "true" || handler();
  }
}

function initializeBoard() {
  initializeActionForm(() => true);
  initializeDragging(() => true, true);
  boardControls.selectPool = (key, pool) => (isAtLatest() ? openUnitEditor(key, pool) : explainPool(key, pool));
  boardControls.renderEmptyBoard = renderWelcome;
  boardControls.renderTeamButton = (side) =>
    canCompose() &&
    composer.placement.mode === "record" &&
    createIconButton("add", side === "pc" ? tr("Add PCs") : tr("Add foes"), () => openRoster(side), `add ${side}`);
  composerHooks.renderActorButtons = (key) =>
    createButton(tr("HP, statuses, sheet…"), () => openUnitEditor(key), { class: "link", "data-key": "edit unit" });
}

function initializeReports() {
  submissionHooks.openSimulation = openSimulation;
  reportHooks.pressButton = (button) =>
    button.branches ? openSimulation({ branches: button.branches }) : pressButton(button);
  tabRenderers.review = (panel) => renderLiveStatistics(panel, renderWinChancePanel);
  for (const name of ["audit", "branches"]) {
    tabRenderers[name] = (panel) =>
      callServer({ type: "report", query: [name] }, { timeout: REPORT_TIMEOUT_MS }).then(
        (report) => renderReportTab(panel, report.sections),
        reportCallError,
      );
  }
}

initializeViewer();
initializeLivePage();
initializeBoard();
initializeComposer();
initializeCommandBar();
initializeLineInput();
initializeActionMenu();
initializeFileDrop();
initializeReports();
for (const render of [renderInbox, renderWhatIfBanner, renderCommandBar]) onCursorChange(render);
