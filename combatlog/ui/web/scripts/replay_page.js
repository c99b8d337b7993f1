// The entry point of a replay file.
import { renderStatistics } from "#charts";
import { config } from "#config";
import { store } from "#frame_store";
import { restoreLocation, tabRenderers } from "#navigation";
import { initializeViewer, renderReportTab } from "#viewer";

initializeViewer();
tabRenderers.review = (panel) => renderStatistics(panel, config.review);
if (config.gm) tabRenderers.branches = (panel) => renderReportTab(panel, config.branches.sections);
const findings = Map.groupBy(config.findings, ([action]) => action);
for (const frame of config.frames.filter(({ action }) => findings.has(action))) {
  frame.flags = [...(findings.get(frame.action) ?? []).map(([, flag]) => flag), ...(frame.flags ?? [])];
}
store.replaceFrames(0, config.frames);
store.setDisputes(config.disputes);
restoreLocation(store.rounds.find(({ round }) => round)?.index ?? store.lastIndex);
