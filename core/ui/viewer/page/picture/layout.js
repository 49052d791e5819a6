// Places boxes in columns, ordered so that few links cross. A name that is too wide gets more lines.

import { countOf } from './fold.js';
import { FONTS, textWidth, wrap } from './measure.js';

/** @import { Box, Bundle, Column } from './fold.js' */
/**
 * @typedef {{x: number, y: number, width: number, height: number, lines: string[]}} Place
 * @typedef {Place & {box: Box, folds?: string}} Heading It stands above its box. `folds` is the key that it folds.
 *
 * @typedef {object} Layout
 * @property {Map<Box, Place>} places
 * @property {Heading[]} headings
 * @property {{x: number, lines: string[], total: number}[]} titles
 * @property {number} width
 * @property {number} height
 */

export const LINE = 15;
export const PADDING = 9;
const MARGIN = 12;
const WIDTH = { least: 116, most: 400 };
/** Columns narrow until each gap has its `share` of the picture; only at their least width do the gaps give way. */
const GAP = { least: 28, share: 0.065, most: 220 };
/** Room for the links that loop back into the last column. */
const LOOP_ROOM = 24;
/** Short columns are centred within this height, so that they stay in sight beside a long one. */
const SCREEN_HEIGHT = 440;
/** A group has the dot of the first of these that one of its members has. */
const OBSERVATIONS = ['only observed', 'only observed earlier', 'observed', 'observed earlier'];

/**
 * Returns what stands at the right end of a box: the size of a group, and a dot for what was observed.
 * @param {Box} box
 */
export function endOf({ folded, items }) {
  const badge = folded ? `+${countOf(items) || items.length}` : '';
  const seen = new Set(items.map((item) => item.observation));
  const observation = OBSERVATIONS.find((word) => seen.has(word));
  return { badge, observation, width: (badge ? textWidth(badge, FONTS.title) + 4 : 0) + (observation ? 12 : 0) };
}

/**
 * @param {Column[]} columns
 * @param {Bundle[]} bundles
 * @param {number} available The width to fill, if the columns allow.
 * @returns {Layout}
 */
export function layOut(columns, bundles, available) {
  untangle(columns, bundles);
  const { widths, gap } = share(columns.map(wantedWidth), available - MARGIN - LOOP_ROOM);
  const lefts = widths.map((_, c) => widths.slice(0, c).reduce((sum, width) => sum + width + gap, MARGIN));
  const titles = columns.map(({ title, total }, c) =>
    ({ x: lefts[c], total, lines: wrap(title, widths[c] + 16 - textWidth(` ${total}`, FONTS.title), FONTS.title) }));
  const top = 22 + LINE * Math.max(1, ...titles.map(({ lines }) => lines.length));
  const stacks = columns.map((column, c) => stack(column, lefts[c], widths[c]));
  const tallest = Math.max(0, ...stacks.map(({ height }) => height));
  for (const { places, headings, height } of stacks) {
    const offset = top + Math.max(0, Math.min(tallest, SCREEN_HEIGHT) - height) / 2;
    for (const place of [...places.values(), ...headings]) place.y += offset;
  }
  return {
    places: new Map(stacks.flatMap(({ places }) => [...places])),
    headings: stacks.flatMap(({ headings }) => headings),
    titles,
    width: Math.floor((lefts.at(-1) ?? 0) + (widths.at(-1) ?? 0) + LOOP_ROOM),
    height: top + tallest + MARGIN,
  };
}

/** @param {Column} column */
function wantedWidth({ boxes }) {
  const widthOf = (/** @type {Box} */ box) =>
    Math.max(textWidth(box.label) + endOf(box).width + 2 * PADDING, textWidth(box.heading ?? '', FONTS.heading));
  return Math.ceil(Math.max(WIDTH.least, ...boxes.map(widthOf)) + 1);
}

/**
 * Puts a column's boxes and headings below each other, from zero on.
 * @param {Column} column
 * @param {number} x
 * @param {number} width
 */
function stack({ boxes, refold }, x, width) {
  /** @type {Map<Box, Place>} */
  const places = new Map();
  /** @type {Heading[]} */
  const headings = [];
  let y = 0;
  /** @type {(box: Box, text: string, folds?: string) => void} */
  const head = (box, text, folds) => {
    const lines = wrap(folds ? `−\u00a0${text}` : text, width + 16, FONTS.heading);
    const height = 5 + lines.length * LINE;
    if (text) headings.push({ x, y, width, height, lines, box, folds });
    y += height;
  };
  boxes.forEach((box, i) => {
    if (refold && box.lesser && !boxes[i - 1]?.lesser) head(box, 'more groups', refold);
    if (box.heading !== boxes[i - 1]?.heading) head(box, box.heading ?? '', box.unfoldedFrom);
    const lines = wrap(box.label, width - 2 * PADDING - endOf(box).width);
    const height = 9 + Math.max(1, lines.length) * LINE;
    places.set(box, { x, y, width, height, lines });
    y += height + 4;
  });
  return { places, headings, height: y };
}

/**
 * Narrows the widest columns until all fit, then spreads what is left over the gaps.
 * @param {number[]} wanted
 * @param {number} available
 */
function share(wanted, available) {
  const gaps = Math.max(1, wanted.length - 1);
  const total = (/** @type {number} */ cap) => wanted.reduce((sum, width) => sum + Math.min(width, cap), 0);
  let cap = WIDTH.most;
  while (cap > WIDTH.least && total(cap) + gaps * GAP.share * available > available) cap -= 4;
  // What has to be scrolled anyway may as well be easy to read.
  if (total(cap) + gaps * GAP.least > available) cap = 1.5 * WIDTH.least;
  const gap = Math.min(GAP.most, Math.max(GAP.least, (available - total(cap)) / gaps));
  return { widths: wanted.map((width) => Math.min(width, cap)), gap: Math.floor(gap) };
}

/**
 * Sweeps to and fro, moving each group and each box in it towards its neighbours.
 * @param {Column[]} columns
 * @param {Bundle[]} bundles
 */
function untangle(columns, bundles) {
  /** @type {Map<Box, number>} */
  const position = new Map();
  /** @type {(column: Column) => void} */
  const number = ({ boxes }) => boxes.forEach((box, i) => position.set(box, (i + 0.5) / boxes.length));
  /** @type {(boxes: Box[]) => number} */
  const mean = (boxes) => boxes.reduce((sum, box) => sum + (position.get(box) ?? 0), 0) / boxes.length;
  const neighbours = Map.groupBy(bundles.flatMap(({ from, to }) => [[from, to], [to, from]]), ([box]) => box);
  columns.forEach(number);
  for (let sweep = 0; sweep < 6; sweep++) {
    for (const column of sweep % 2 ? columns : columns.toReversed()) {
      for (const box of column.boxes) position.set(box, mean(neighbours.get(box)?.map(([, other]) => other) ?? [box]));
      column.boxes = [...Map.groupBy(column.boxes, (box) => box.heading ?? box).values()]
        .sort((a, b) => Number(a[0].lesser ?? 0) - Number(b[0].lesser ?? 0) || mean(a) - mean(b))
        .flatMap((group) => group.sort((a, b) => mean([a]) - mean([b])));
      number(column);
    }
  }
}
