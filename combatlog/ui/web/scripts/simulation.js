// Win chances, for the GM alone: a simulation from here, and the graph of a battle with its turning points.
/** @import {Report, WinChanceGraph} from "#types" */
import { createPointPicker } from "#charts";
import { formatActionNumber, tr } from "#config";
import { CallError, callServer } from "#connection";
import { cursor } from "#cursor";
import { openDialog } from "#dialog";
import { createButton, formatPercentage, getElement, html, replaceContent, svg } from "#dom";
import { createActionLink } from "#explanation";
import { store } from "#frame_store";
import { table } from "#live";
import { jumpToFrame, openTab } from "#navigation";
import { renderSections } from "#reports";
import { createHighlighter } from "#sentences";
import { submitClick } from "#submissions";

/** @type {Map<string, HTMLElement>} The panel of each branch and battle, which keeps computing while another tab is open. */
const graphPanels = new Map();

/**
 * Run a long call, with its progress and then its result or refusal in `region`.
 * @param {HTMLElement} region
 * @param {import("#types").Request} call
 * @param {(result: any) => import("#dom").Child} renderResult
 * @param {AbortController} controller
 */
async function runWithProgress(region, call, renderResult, controller) {
  const progress = html("progress", { "aria-label": tr("Playing the battle out…") });
  const stopButton = createButton(tr("Stop"), () => controller.abort());
  replaceContent(region, html("div", "buttons", tr("Playing the battle out…"), progress, stopButton));
  /** @param {number} share */
  const onProgress = (share) => (progress.value = share);
  try {
    replaceContent(region, renderResult(await callServer(call, { signal: controller.signal, onProgress })));
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    replaceContent(
      region,
      html("p", "refusal", error.message),
      createButton(tr("Close"), () => controller.abort()),
    );
  }
}

/** Simulate from the action in view, unless `fields` of the call say otherwise. @param {object} [fields] */
export function openSimulation(fields = {}) {
  const [region, controller] = [html("div"), new AbortController()];
  openDialog(tr("Who would win?"), region, "wide");
  const dialog = /** @type {HTMLDialogElement} */ (getElement("dialog"));
  dialog.addEventListener("close", () => dialog.open || controller.abort(), { signal: controller.signal });
  controller.signal.onabort = () => region.isConnected && dialog.close();
  const call = { type: "simulate", action: store.frames[cursor.index]?.action ?? 0, ...fields };
  runWithProgress(region, call, (/** @type {Report} */ report) => renderSections(report.sections), controller);
}

/** Start a what-if after `action`, and show its board. @param {number} action */
async function tryAlternative(action) {
  const request = { type: "whatif", name: table.controls.free_branch_name, after: action };
  if (await submitClick(request)) openTab("battle");
}

/** @param {WinChanceGraph["turning_points"][number]} point */
function renderTurningPoint([action, previousAction, summary]) {
  const index = store.findIndex(action);
  if (!index) return null;
  const sentences = store.frames[index].story.slice(0, 2).map(createHighlighter(index));
  const story = html(
    "div",
    "story",
    html("p", "bold", summary),
    sentences.map((each) => html("p", {}, each)),
  );
  return html(
    "li",
    {},
    createActionLink(index),
    story,
    createButton(tr("What if…"), () => tryAlternative(previousAction)),
  );
}

/** @param {WinChanceGraph} graph */
function renderGraph({ curve, turning_points, note }) {
  if (!curve.length) return html("p", "note", tr("None found."));
  const width = Math.max(1, curve.length - 1);
  const edge = `M${curve.map(([, win], index) => `${index} ${100 - win * 100}`).join("L")}`;
  const drawing = svg(
    "svg",
    { class: "pc", viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", "aria-hidden": "true" },
    [0, 50].map((y) => svg("line", { x2: width, y1: y, y2: y })),
    svg("path", { class: "fill", d: `${edge}V100H0z` }),
    svg("path", { class: "edge", d: edge }),
  );
  const points = curve.map(([action, win], index) => ({
    share: index / width,
    text: `${formatActionNumber(action)} ${Math.round(win * 100)}%`,
  }));
  const openPoint = (/** @type {number} */ index) => jumpToFrame(store.findIndex(curve[index][0]) ?? cursor.index);
  const picker = createPointPicker(drawing, tr("The party's chance to win"), points, openPoint);
  for (const [index, [action, win]] of curve.entries()) {
    const style = { left: formatPercentage(index / width), top: formatPercentage(1 - win) };
    if (turning_points.some((point) => point[0] === action)) picker.append(html("i", { class: "dot", style }));
  }
  const axis = html(
    "div",
    "scale",
    ["100%", "50%", "0%"].map((label) => html("span", {}, label)),
  );
  return [
    html("div", "graph", axis, picker),
    html("h3", "eyebrow", tr("Turning points")),
    turning_points.length
      ? html("ul", "entries", turning_points.map(renderTurningPoint))
      : html("p", {}, tr("None found.")),
    html("p", "note", note),
  ];
}

/** @param {number} battle */
function createGraphPanel(battle) {
  const region = html("div");
  const computeGraph = () => {
    const controller = new AbortController();
    controller.signal.onabort = renderStartButton;
    runWithProgress(
      region,
      { type: "review", battle },
      (graph) => [renderGraph(graph), createButton(tr("Work it out again"), computeGraph)],
      controller,
    );
  };
  const renderStartButton = () =>
    replaceContent(
      region,
      html("p", "note", tr("Play the battle out from each action, to see where it turned. Players never see this.")),
      createButton(tr("Work it out"), computeGraph, { class: "primary" }),
    );
  renderStartButton();
  return html("section", "panel win-chance", html("h2", {}, tr("The party's chance to win")), region);
}

/** @param {number} battle */
export function renderWinChancePanel(battle) {
  const key = `${table.controls.branch}/${battle}`;
  if (!graphPanels.has(key)) graphPanels.set(key, createGraphPanel(battle));
  return graphPanels.get(key);
}
