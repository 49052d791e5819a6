// Places boxes in columns, ordered so that few links cross.

/** @import { Box, Bundle, Column } from './fold.js' */
/**
 * @typedef {{x: number, y: number, width: number, heading: string}} Place
 * @typedef {{places: Map<Box, Place>, width: number, height: number}} Layout
 */

export const BOX_HEIGHT = 24;
const ROW = 28;
const HEADING = 20;
const TOP = 40;
const MARGIN = 12;
/** Room for the links that loop back into the last column. */
const LOOP_ROOM = 36;
/** Short columns are centred within this height, so that they stay in sight beside a long one. */
const SCREEN_HEIGHT = 640;

/**
 * @param {Column[]} columns
 * @param {Bundle[]} bundles
 * @param {number} available The width to fill, if the labels allow.
 * @param {(box: Box) => number} widthOf
 * @returns {Layout}
 */
export function layOut(columns, bundles, available, widthOf) {
  untangle(columns, bundles);
  const { widths, gap } = share(columns.map((column) => Math.max(120, ...column.boxes.map(widthOf))), available - MARGIN - LOOP_ROOM);
  const heights = columns.map(({ boxes }) => boxes.length * ROW + boxes.filter((_, i) => headingAt(boxes, i) !== undefined).length * HEADING);
  const tallest = Math.max(...heights);
  const places = new Map();
  let x = MARGIN;
  columns.forEach(({ boxes }, c) => {
    let y = TOP + Math.max(0, Math.min(tallest, SCREEN_HEIGHT) - heights[c]) / 2;
    boxes.forEach((box, i) => {
      const heading = headingAt(boxes, i);
      if (heading !== undefined) y += HEADING;
      places.set(box, { x, y, width: widths[c], heading: heading ?? '' });
      y += ROW;
    });
    x += widths[c] + gap;
  });
  return { places, width: x - gap + LOOP_ROOM, height: TOP + tallest + MARGIN };
}

/**
 * Returns the heading above a box that starts a group, which is empty where one only ends.
 * @param {Box[]} boxes
 * @param {number} i
 */
function headingAt(boxes, i) {
  return boxes[i].group === (boxes[i - 1]?.group ?? '') ? undefined : boxes[i].group;
}

/**
 * Narrows the widest columns until all fit, then spreads what is left over the gaps.
 * @param {number[]} wanted
 * @param {number} available
 */
function share(wanted, available) {
  const gaps = Math.max(1, wanted.length - 1);
  const total = (/** @type {number} */ cap) => wanted.reduce((sum, width) => sum + Math.min(width, cap), 0);
  let cap = 400;
  while (cap > 150 && total(cap) + gaps * 72 > available) cap -= 10;
  return { widths: wanted.map((width) => Math.min(width, cap)), gap: Math.min(220, Math.max(56, (available - total(cap)) / gaps)) };
}

/**
 * Sweeps to and fro, moving each group and each box in it towards its neighbours.
 * @param {Column[]} columns
 * @param {Bundle[]} bundles
 */
function untangle(columns, bundles) {
  /** @type {Map<Box, number>} */
  const position = new Map();
  const number = (/** @type {Column} */ { boxes }) => boxes.forEach((box, i) => position.set(box, (i + 0.5) / boxes.length));
  const mean = (/** @type {Box[]} */ boxes) => boxes.reduce((sum, box) => sum + (position.get(box) ?? 0), 0) / boxes.length;
  const neighbours = Map.groupBy(bundles.flatMap(({ from, to }) => [[from, to], [to, from]]), ([box]) => box);
  columns.forEach(number);
  for (let sweep = 0; sweep < 6; sweep++) {
    for (const column of sweep % 2 ? columns : columns.toReversed()) {
      for (const box of column.boxes) position.set(box, mean(neighbours.get(box)?.map(([, other]) => other) ?? [box]));
      const groups = [...Map.groupBy(column.boxes, (box) => box.group || box).values()];
      column.boxes = groups.sort((a, b) => mean(a) - mean(b)).flatMap((group) => group.sort((a, b) => mean([a]) - mean([b])));
      number(column);
    }
  }
}
