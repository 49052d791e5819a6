// Draws the parts of a picture where the layout has put them.

import { svg } from '../dom.js';
import { toneOf } from './fold.js';
import { endOf, LINE, PADDING } from './layout.js';

/** @import { Box, Bundle } from './fold.js' */
/** @import { Heading, Layout, Place } from './layout.js' */

/**
 * The attributes that make an element of a picture work as a button.
 * @param {string} key
 * @param {string} name
 * @param {() => void} choose
 */
function button(key, name, choose) {
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    choose();
  };
  return { tabindex: -1, role: 'button', 'aria-label': name, 'data-key': key, click: choose, keydown };
}

/**
 * @param {string[]} lines
 * @param {number} x
 * @param {number} y The baseline of the first.
 */
function drawLines(lines, x, y) {
  return lines.map((line, i) => svg('tspan', { x, y: y + i * LINE }, line));
}

/** @param {Layout['titles'][number]} title */
export function drawTitle({ x, lines, total }) {
  return svg('text', { class: 'layer' }, drawLines(lines, x, 22), svg('tspan', { class: 'total', dx: 6 }, total));
}

/**
 * @param {Heading} heading
 * @param {(key: string) => void} fold
 */
export function drawHeading({ x, y, lines, folds }, fold) {
  const style = folds
    ? { class: 'heading unfolded', ...button(`fold ${folds}`, `Fold ${lines.join('').slice(2)}`, () => fold(folds)) }
    : { class: 'heading' };
  return svg('text', style, drawLines(lines, x + 2, y + LINE - 1));
}

/**
 * The dot for what a trace has shown.
 * @param {string} observation
 * @param {number} x
 * @param {number} y
 */
export function drawObservation(observation, x, y) {
  return svg('circle', { class: observation, cx: x, cy: y, r: 3.5 });
}

/**
 * @param {Box} box
 * @param {Place} place
 * @param {() => void} choose
 */
export function drawBox(box, { x, y, width, height, lines }, choose) {
  const [item] = box.items;
  const { badge, observation, width: taken } = endOf(box);
  const about = box.folded ? [box.label, 'unfold'] : [item.label, item.hint];
  const name = [...about, observation].filter(Boolean).join(', ');
  const style = ['box', toneOf(box.items), box.folded && 'folded', item.focus && 'focus'].filter(Boolean).join(' ');
  return svg('g', { class: style, transform: `translate(${x} ${y})`, ...button(box.key, name, choose) },
    svg('title', {}, name),
    svg('rect', { class: 'body', width, height, rx: 5 }),
    svg('rect', { class: 'mark', y: 4, width: 3, height: height - 8, rx: 1.5 }),
    svg('text', { class: 'label' }, drawLines(lines, PADDING, 16)),
    observation && drawObservation(observation, width - taken + 2, height / 2),
    badge && svg('text', { class: 'badge', x: width - 7, y: height / 2 + 4 }, badge));
}

/**
 * @param {Bundle} bundle
 * @param {Place} from
 * @param {Place} to
 * @param {((bundle: Bundle) => void) | undefined} choose
 */
export function drawBundle(bundle, from, to, choose) {
  const [x1, y1, y2] = [from.x + from.width, from.y + from.height / 2, to.y + to.height / 2];
  const bend = Math.max(14, Math.abs(to.x - x1) / 2);
  const d = from.x === to.x
    ? `M${x1} ${y1}C${x1 + 28} ${y1} ${x1 + 28} ${y2} ${x1} ${y2}`
    : `M${x1} ${y1}C${x1 + bend} ${y1} ${to.x - bend} ${y2} ${to.x} ${y2}`;
  return svg('g', { class: `link ${bundle.tone} ${bundle.grade}`, click: () => choose?.(bundle) },
    svg('title', {}, `${bundle.from.label} → ${bundle.to.label}`),
    svg('path', { class: 'line', d, 'stroke-width': Math.min(4, 1.2 + Math.log2(bundle.connections.length) / 2) }),
    choose && svg('path', { class: 'reach', d }));
}
