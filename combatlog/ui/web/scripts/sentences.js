// Marks up the server's sentences: names, dice, numbers, rule citations and flags.
/** @import {Child} from "#dom" */
/** @import {Flag, StyledLine} from "#types" */
import { createChip, html } from "#dom";
import { listUnits, store } from "#frame_store";

const DICE_PATTERN = String.raw`\[\d+(?:,\d+)*\]`;
const NUMBER_PATTERN = String.raw`(?<![\w#])\d+(?![A-Za-z\d])`;

/** @param {string} name */
const buildNamePattern = (name) => `(?<![A-Za-z\\d])${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![A-Za-z\\d])`;

/**
 * Return a function that marks up a sentence, with the names of the units at the frame `index`.
 * @param {number} index
 * @returns {(sentence: string) => Child}
 */
export function createHighlighter(index) {
  const units = [index - 1, index].flatMap((each) => listUnits(store.getBoard(Math.max(-1, each))));
  const sides = new Map(units.map((unit) => [unit.name, unit.side]));
  const names = [...sides.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(${[...names.map(buildNamePattern), DICE_PATTERN, NUMBER_PATTERN].join("|")})`);
  /** @param {string} part @param {number} partIndex */
  const markPart = (part, partIndex) => {
    if (partIndex % 2 === 0) return part.replace(/ →( |$)/g, "\u00a0→\u00a0");
    if (sides.has(part)) return html("bdi", sides.get(part), part);
    if (part[0] !== "[") return html("span", "figure", part);
    const faces = part.slice(1, -1).split(",");
    const dice = faces.map((face) => html("span", "die", face));
    return html("span", { class: "dice", role: "img", "aria-label": part }, dice);
  };
  return (sentence) => renderCitation(sentence, (text) => text.split(pattern).map(markPart));
}

/** Set apart the rules that `sentence` cites at its end. @param {string} sentence @param {(text: string) => Child} [mark] */
export function renderCitation(sentence, mark = (text) => text) {
  const [, text, rules] = sentence.match(/^(.*?)(?: {2}\[([^\]]*)\])?$/s) ?? [];
  return [mark(text), rules && [" ", html("code", {}, rules)]];
}

/** @param {Flag} flag */
export const renderFlag = ([kind, label, text]) =>
  html("p", "flag", createChip(kind, label), text && [" ", renderCitation(text)]);

/** @param {Flag[]} flags */
export const formatFlags = (flags) => flags.map(([, label, text]) => `${label}: ${text}`).join("\n");

/** @param {StyledLine[]} lines */
export const renderStyledLines = (lines) =>
  lines.map((spans) =>
    html(
      "p",
      "styled",
      spans.map(([style, text]) => html("span", style, text)),
    ),
  );

/** @param {number} change */
export const renderChange = (change) =>
  html("span", `change ${change < 0 ? "bad" : "good"}`, change < 0 ? `−${-change}` : `+${change}`);

/** A name that loses its middle when it does not fit, since copies differ only at the end. @param {string} name */
export function renderName(name) {
  const [, head, tail] = name.match(/^(.*?)(\d+|.{0,2})$/su) ?? [];
  return html("bdi", { class: "name", title: name }, html("span", {}, head), html("span", {}, tail));
}
