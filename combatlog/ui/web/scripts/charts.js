// The statistics as charts. Each is also a table, for readers who cannot see it.
/** @import {Cell, CurveChart, FallList, Series, StatsSection, Table} from "#types" */
import { config, loadPreference, savePreference, tr } from "#config";
import { cursor } from "#cursor";
import { createButton, createChip, createField, createSelect, formatPercentage, html, replaceContent, svg } from "#dom";
import { store } from "#frame_store";
import { jumpToFrame } from "#navigation";
import { listRounds } from "#transport";

const CURVE_HEIGHT = 31;
const MAX_ROUND_LINES = 40;

// A step counts the actions of the whole branch from 1. A filtered replay lists the step of each of its frames.
/** @param {number} index */
const getStep = (index) => config.steps[index] ?? index + 1;
/** @param {number} step */
const jumpToStep = (step) => jumpToFrame(config.steps.length ? config.steps.findLastIndex((s) => s <= step) : step - 1);

/** @param {string} name @param {string | null} side */
const renderRowName = (name, side) => html("th", { scope: "row" }, html("bdi", side ?? "", name));

/** @param {Cell} cell @param {string} tone */
function renderCell([label, share], tone) {
  if (share === null) return html("td", tone === "minor" ? tone : "", label);
  const isLuck = tone === "luck"; // its bar grows from the middle, either way
  const [left, width] = isLuck ? [Math.min(share, 0.5), Math.abs(share - 0.5)] : [0, share];
  const fill = html("i", { style: { left: formatPercentage(left), width: formatPercentage(width) } });
  const classes = ["bar", tone === "minor" ? "dim" : tone, isLuck && (share < 0.5 ? "bad" : "good")];
  return html("td", tone === "minor" ? tone : "", label, html("div", { class: classes, "aria-hidden": "true" }, fill));
}

/** @param {Table} table */
function renderBars({ heads, tones, rows, note }) {
  const headings = heads.map((head, index) =>
    html("th", { scope: "col", class: tones[index] === "minor" ? "minor" : "" }, head),
  );
  const bodyRows = rows.map(([name, side, cells]) => {
    const dataCells = cells.map((cell, index) => renderCell(cell, tones[index]));
    return html("tr", {}, renderRowName(name, side), dataCells);
  });
  return [html("table", {}, html("tr", {}, html("td"), headings), bodyRows), note && html("p", "note", note)];
}

/**
 * Wrap a drawing as a slider over its points: the pointer or the arrow keys choose one, and a click or Enter opens it.
 * @param {SVGElement} drawing
 * @param {string} label
 * @param {{share: number, text: string}[]} points `share` is the horizontal position, from 0 to 1.
 * @param {(index: number) => void} openPoint
 */
export function createPointPicker(drawing, label, points, openPoint) {
  const readout = html("span");
  const marker = html("i", "marker", readout);
  const picker = html("div", { class: "picker", role: "slider", tabindex: 0, "aria-label": label }, drawing, marker);
  let current = 0;
  /** @param {number} index */
  const selectPoint = (index) => {
    current = Math.max(0, Math.min(points.length - 1, index));
    const { share, text } = points[current];
    Object.assign(picker, {
      ariaValueMin: 0,
      ariaValueMax: points.length - 1,
      ariaValueNow: current,
      ariaValueText: text,
    });
    marker.style.left = formatPercentage(share);
    marker.classList.toggle("flipped", share > 0.6);
    readout.textContent = text;
  };
  /** @param {MouseEvent} event */
  const selectNearest = ({ clientX }) => {
    const { left, width } = picker.getBoundingClientRect();
    const distances = points.map(({ share }) => Math.abs(left + share * width - clientX));
    selectPoint(distances.indexOf(Math.min(...distances)));
  };
  picker.onpointermove = selectNearest;
  picker.onclick = (event) => {
    selectNearest(event);
    openPoint(current);
  };
  picker.onkeydown = (event) => {
    const index = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity }[event.key];
    if (event.key === "Enter") openPoint(current);
    else if (index !== undefined) selectPoint(index);
    else return;
    event.preventDefault();
  };
  selectPoint(0);
  return picker;
}

/** @param {CurveChart} chart @param {Series} series @param {number[]} roundSteps */
function renderCurve({ first, last }, [name, side, top, points, summary], roundSteps) {
  const width = last - first + 1;
  /** @param {number} value */
  const getY = (value) => CURVE_HEIGHT - 1 - (Math.max(0, value) / top) * (CURVE_HEIGHT - 3);
  const start = points[0][0] - first;
  const segments = points.map(([step, value]) => `H${step - first}V${getY(value)}`).join("");
  const edge = `M${start} ${getY(points[0][1])}${segments}H${width}`;
  const drawing = svg(
    "svg",
    { class: side ?? "", viewBox: `0 0 ${width} ${CURVE_HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    roundSteps.map((step) => svg("line", { x1: step - first, x2: step - first, y2: CURVE_HEIGHT })),
    svg("path", { class: "fill", d: `${edge}V${CURVE_HEIGHT}H${start}z` }),
    svg("path", { class: "edge", d: edge }),
  );
  const isExact = /\d/.test(summary); // players get a foe's curve by band, with no figures
  const stops = points.map(([step, value]) => ({
    share: (step - first) / width,
    text: isExact ? `${value}` : summary,
  }));
  const picker = createPointPicker(drawing, `${name}: ${summary}`, stops, (index) => jumpToStep(points[index][0]));
  return html("tr", {}, renderRowName(name, side), html("td", {}, picker), html("td", "ends", summary));
}

/** @param {CurveChart} chart */
function renderCurves(chart) {
  const steps = listRounds()
    .map(({ index }) => getStep(index))
    .filter((step) => step >= chart.first && step <= chart.last);
  const rows = chart.rows.map((series) => renderCurve(chart, series, steps.length < MAX_ROUND_LINES ? steps : []));
  return html("table", {}, rows);
}

/** @param {FallList} list */
function renderFalls({ rows }) {
  const items = rows.map(([name, side, step, when, wounds]) => {
    const chips = wounds.map((wound) => createChip("dim", wound));
    const link = createButton(when, () => jumpToStep(step), { class: "link" });
    return html("li", {}, html("bdi", side ?? "", name), " ", link, html("div", "chips", chips));
  });
  return html("ul", {}, items);
}

/** @param {Table | CurveChart | FallList} chart */
function renderChart(chart) {
  const body =
    chart.type === "bars" ? renderBars(chart) : chart.type === "curves" ? renderCurves(chart) : renderFalls(chart);
  return html("section", `panel ${chart.type}`, html("h2", {}, chart.title), body);
}

/**
 * @param {HTMLElement} panel
 * @param {StatsSection[]} sections
 * @param {(battle: number) => import("#dom").Child} [renderExtra] Adds a panel above the charts of a battle.
 */
export function renderStatistics(panel, sections, renderExtra) {
  if (!sections.length) return replaceContent(panel, html("p", "empty", tr("Nothing has been played yet.")));
  const charts = html("div", "panels");
  const battles = sections.map(({ battle }) => battle);
  const prefersCampaign = loadPreference("statistics") === "campaign" && battles.includes(0);
  const initial = prefersCampaign ? 0 : store.getBoard(cursor.index).battle;
  const select = createSelect(
    sections.map(({ battle, title }) => [battle, title]),
    initial,
    { "data-key": "section" },
  );
  const renderSection = () => {
    const { battle, charts: data } = sections[select.selectedIndex];
    replaceContent(charts, battle > 0 && renderExtra?.(battle), data.map(renderChart));
  };
  select.onchange = () => {
    savePreference("statistics", select.value === "0" ? "campaign" : "battle");
    renderSection();
  };
  renderSection();
  replaceContent(panel, html("div", "tools", createField(tr("Figures for"), select)), charts);
}
