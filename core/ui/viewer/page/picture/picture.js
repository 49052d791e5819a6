// Draws layers from left to right, with the links between them.

import { svg } from '../dom.js';
import { change, currentRoute } from '../route.js';
import { bundle, foldLayer } from './fold.js';
import { layOut } from './layout.js';
import { drawBox, drawBundle, drawHeading, drawTitle } from './shapes.js';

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

/** @type {Record<string, [x: number, y: number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Picture {
  /** @type {Map<Box, SVGElement>} */
  #boxes = new Map();
  /** @type {Map<Bundle, SVGElement>} */
  #bundles = new Map();
  /** @type {Map<SVGElement, Place>} What the arrow keys move between. */
  #stops = new Map();
  /** The URL's `open` parameter lists the unfolded boxes. */
  #open = new Set(currentRoute().params.open?.split('\n'));
  /** @type {Anchor | undefined} */
  anchor;

  /**
   * @param {Subject} subject
   * @param {number} available
   */
  constructor({ label, layers, connections, chooseItem, chooseBundle }, available) {
    const columns = layers.filter((layer) => layer.items.length).map((layer) => foldLayer(layer, this.#open));
    this.bundles = bundle(columns, connections);
    const { places, headings, titles, width, height } = layOut(columns, this.bundles, available);
    const placeOf = (/** @type {Box} */ box) => /** @type {Place} */ (places.get(box));

    // Writes are drawn last, and so on top.
    for (const one of this.bundles.toSorted((a, b) => Number(a.tone === 'write') - Number(b.tone === 'write'))) {
      this.#bundles.set(one, drawBundle(one, placeOf(one.from), placeOf(one.to), chooseBundle));
    }
    for (const [box, place] of places) {
      const element = drawBox(box, place, () => (box.folded ? this.#toggle(box.key, box) : chooseItem(box.items[0])));
      this.#boxes.set(box, element);
      this.#stops.set(element, place);
    }
    const drawnHeadings = headings.map((heading) => {
      const element = drawHeading(heading, (key) => this.#toggle(key, heading.box));
      if (heading.folds) this.#stops.set(element, heading);
      return element;
    });
    this.element = svg('svg', {
      class: 'picture', role: 'group', 'aria-label': label, width, height, viewBox: `0 0 ${width} ${height}`,
    }, titles.map(drawTitle), [...this.#bundles.values()], drawnHeadings, [...this.#boxes.values()]);
    this.#enterAt([...this.#stops.keys()][0]);
  }

  /**
   * @param {string} key
   * @param {Box} box The one that is to stay where it is.
   */
  #toggle(key, box) {
    this.anchor = { items: box.items, top: this.#boxes.get(box)?.getBoundingClientRect().top ?? 0 };
    const others = [...this.#open].filter((other) => other !== key);
    change({ open: (this.#open.has(key) ? others : [...others, key]).join('\n') });
  }

  /**
   * The picture is one stop of Tab, so that what follows it is not hundreds away.
   * @param {EventTarget | null} entrance
   */
  #enterAt(entrance) {
    for (const element of this.#stops.keys()) element.tabIndex = element === entrance ? 0 : -1;
  }

  /** @param {FocusEvent} event */
  followFocus({ target }) {
    if (target instanceof SVGElement && this.#stops.has(target)) this.#enterAt(target);
  }

  /**
   * Arrow keys go to the nearest box in their direction.
   * @param {KeyboardEvent} event
   */
  moveFocus(event) {
    const here = event.target instanceof SVGElement && this.#stops.get(event.target);
    const arrow = ARROWS[event.key];
    if (!here || !arrow || event.altKey) return;
    event.preventDefault();
    const [dx, dy] = arrow;
    const distance = (/** @type {Place} */ { x, y }) => 100 * Math.abs(x - here.x) + Math.abs(y - here.y);
    const [next] = [...this.#stops]
      .filter(([, { x, y }]) => Math.sign(x - here.x) === dx && (dx || Math.sign(y - here.y) === dy))
      .sort(([, a], [, b]) => distance(a) - distance(b));
    next?.[0].focus();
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
    for (const [{ key, items }, element] of this.#boxes) {
      const lit = items.some(({ id }) => paths.some((path) => path.has(id)));
      element.classList.toggle('chosen', chosen.includes(key) || items.some(({ id }) => chosen.includes(id)));
      element.classList.toggle('dim', paths.length > 0 && !lit);
    }
    for (const [{ connections }, element] of this.#bundles) {
      const lit = connections.some(({ from, to }) => paths.some((path) => path.has(from) && path.has(to)));
      element.classList.toggle('lit', lit);
      element.classList.toggle('dim', paths.length > 0 && !lit);
    }
  }
}
