// Draws layers from left to right, with the links between them.

import { svg } from '../dom.js';
import { currentRoute, hrefWith } from '../route.js';
import { bundle, foldLayer, toneOf } from './fold.js';
import { BOX_HEIGHT, layOut } from './layout.js';
import { fit, textWidth } from './text.js';

/** @import { Box, Bundle, Connection, Item, Layer } from './fold.js' */
/** @import { Place } from './layout.js' */

/**
 * @typedef {object} Subject
 * @property {string} label
 * @property {Layer[]} layers
 * @property {Connection[]} connections
 * @property {(item: Item) => void} chooseItem
 * @property {(bundle: Bundle) => void} [chooseBundle]
 *
 * @typedef {{items: Item[], top: number}} Anchor What was last unfolded or folded, and where in the window it stood.
 */

const PADDING = 10;
const HEADING_OVERHANG = 30;

export class Picture {
  /** @type {Map<Box, SVGElement>} */
  #boxes = new Map();
  /** @type {Map<Bundle, SVGElement>} */
  #bundles = new Map();
  /** @type {Anchor | undefined} */
  anchor;

  /**
   * The URL's `open` parameter lists the unfolded boxes.
   * @param {Subject} subject
   * @param {number} width
   */
  constructor({ label, layers, connections, chooseItem, chooseBundle }, width) {
    const open = new Set(currentRoute().params.open?.split('\n'));
    const columns = layers.filter((layer) => layer.items.length).map((layer) => foldLayer(layer, open));
    this.bundles = bundle(columns, connections);
    const layout = layOut(columns, this.bundles, width, (box) => Math.max(textWidth(box.label + badge(box)) + 3 * PADDING, textWidth(box.group) - HEADING_OVERHANG));
    const placeOf = (/** @type {Box} */ box) => /** @type {Place} */ (layout.places.get(box));
    const toggle = (/** @type {string} */ key, /** @type {Box} */ box) => {
      this.anchor = { items: box.items, top: this.#boxes.get(box)?.getBoundingClientRect().top ?? 0 };
      location.hash = hrefWith({ open: (open.has(key) ? [...open].filter((other) => other !== key) : [...open, key]).join('\n') });
    };

    for (const b of this.bundles.toSorted((x, y) => Number(x.tone === 'write') - Number(y.tone === 'write'))) {
      this.#bundles.set(b, drawBundle(b, placeOf(b.from), placeOf(b.to), chooseBundle));
    }
    for (const box of layout.places.keys()) {
      this.#boxes.set(box, drawBox(box, placeOf(box), () => (box.folded ? toggle(box.key, box) : chooseItem(box.items[0]))));
    }
    this.element = svg('svg', {
      class: 'picture', role: 'group', 'aria-label': label, width: layout.width, height: layout.height,
      viewBox: `0 0 ${layout.width} ${layout.height}`, keydown: (event) => this.#moveFocus(event, layout.places),
    },
    columns.map(({ title, total, boxes }) => svg('text', { class: 'layer', x: placeOf(boxes[0]).x, y: 22 }, title, svg('tspan', { dx: 6 }, total))),
    [...this.#bundles.values()],
    [...layout.places].filter(([, place]) => place.heading)
      .map(([box, place]) => drawHeading(place, box.unfoldedFrom === undefined ? undefined : () => toggle(box.unfoldedFrom ?? '', box))),
    [...this.#boxes.values()]);
  }

  /**
   * Scrolls so that a group stands where it stood before it was unfolded or folded, and gives it the keyboard.
   * @param {Anchor} anchor
   */
  holdAt({ items, top }) {
    const ids = new Set(items.map((item) => item.id));
    const element = [...this.#boxes].find(([box]) => box.items.some((item) => ids.has(item.id)))?.[1];
    if (!element) return;
    scrollBy(0, element.getBoundingClientRect().top - top);
    element.focus({ preventScroll: true });
  }

  /**
   * Dims all but some paths. A link stays lit when both its ends are in one of the sets.
   * @param {string[]} chosen The ids, or keys of boxes, to mark.
   * @param {Set<string>[]} paths With none, nothing is dimmed.
   */
  light(chosen, paths) {
    for (const [box, element] of this.#boxes) {
      element.classList.toggle('chosen', chosen.includes(box.key) || box.items.some((item) => chosen.includes(item.id)));
      element.classList.toggle('dim', paths.length > 0 && !box.items.some((item) => paths.some((path) => path.has(item.id))));
    }
    for (const [{ connections }, element] of this.#bundles) {
      const lit = connections.some(({ from, to }) => paths.some((path) => path.has(from) && path.has(to)));
      element.classList.toggle('lit', lit);
      element.classList.toggle('dim', paths.length > 0 && !lit);
    }
  }

  /**
   * Arrow keys go to the nearest box in their direction.
   * @param {KeyboardEvent} event
   * @param {Map<Box, Place>} places
   */
  #moveFocus(event, places) {
    const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [0, 0];
    const here = [...places].find(([box]) => this.#boxes.get(box) === event.target)?.[1];
    if (!here || event.altKey || (!dx && !dy)) return;
    event.preventDefault();
    const distance = (/** @type {Place} */ place) => 100 * Math.abs(place.x - here.x) + Math.abs(place.y - here.y);
    const [next] = [...places]
      .filter(([, { x, y }]) => Math.sign(x - here.x) === dx && (dx || Math.sign(y - here.y) === dy))
      .sort(([, a], [, b]) => distance(a) - distance(b));
    if (next) this.#boxes.get(next[0])?.focus();
  }
}

/** @param {Box} box */
function badge(box) {
  return box.folded ? `+${box.items.length}` : '';
}

/**
 * The attributes that make an element of a picture work as a button.
 * @param {() => void} choose
 */
function button(choose) {
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    choose();
  };
  return { tabindex: 0, role: 'button', click: choose, keydown };
}

/**
 * @param {Place} place
 * @param {(() => void) | undefined} fold
 */
function drawHeading({ x, y, width, heading }, fold) {
  const style = fold ? { class: 'heading unfolded', 'aria-label': `Fold ${heading}`, ...button(fold) } : { class: 'heading' };
  return svg('text', { ...style, x: x + 2, y: y - 6 }, fold && '− ', fit(heading, width + HEADING_OVERHANG));
}

/**
 * @param {Box} box
 * @param {Place} place
 * @param {() => void} choose
 */
function drawBox(box, { x, y, width }, choose) {
  const [item] = box.items;
  const name = box.folded ? `${box.label}: unfold ${box.items.length}` : item.hint ?? item.id;
  return svg('g', {
    class: `box ${toneOf(box.items)}${box.folded ? ' folded' : ''}${item.focus ? ' focus' : ''}`,
    transform: `translate(${x} ${y})`, 'aria-label': name, 'data-key': box.key, ...button(choose),
  },
  svg('title', {}, name),
  svg('rect', { class: 'body', width, height: BOX_HEIGHT, rx: 5 }),
  svg('rect', { class: 'mark', y: 4, width: 3, height: BOX_HEIGHT - 8, rx: 1.5 }),
  svg('text', { x: PADDING, y: 16 }, fit(box.label, width - 2 * PADDING - textWidth(badge(box)))),
  box.folded && svg('text', { class: 'badge', x: width - 7, y: 16 }, badge(box)));
}

/**
 * @param {Bundle} b
 * @param {Place} from
 * @param {Place} to
 * @param {((bundle: Bundle) => void) | undefined} choose
 */
function drawBundle(b, from, to, choose) {
  const [x1, y1, y2] = [from.x + from.width, from.y + BOX_HEIGHT / 2, to.y + BOX_HEIGHT / 2];
  const bend = Math.max(28, Math.abs(to.x - x1) / 2);
  const d = from.x === to.x
    ? `M${x1} ${y1}C${x1 + 36} ${y1} ${x1 + 36} ${y2} ${x1} ${y2}`
    : `M${x1} ${y1}C${x1 + bend} ${y1} ${to.x - bend} ${y2} ${to.x} ${y2}`;
  return svg('g', { class: `link ${b.tone} ${b.grade}`, click: () => choose?.(b) },
    svg('title', {}, `${b.from.label} → ${b.to.label}`),
    svg('path', { class: 'line', d, 'stroke-width': Math.min(4, 1.2 + Math.log2(b.connections.length) / 2) }),
    choose && svg('path', { class: 'reach', d }));
}
