// What the colours, dashes and dots of a picture mean.

import { html, svg } from '../dom.js';
import { drawObservation } from './shapes.js';

/** @import { Layer } from './fold.js' */
/** @typedef {[style: string, meaning: string][]} Lines */

/** @type {Lines} */
export const GRADE_LINES = [
  ['neutral EXACT', 'exact'], ['neutral SOUND_SET', 'one of a sound set'], ['neutral HEURISTIC', 'a guess'],
];

/**
 * Only the dots that the picture has are explained.
 * @param {Lines} lines
 * @param {Layer[]} layers
 * @param {string} advice
 */
export function legend(lines, layers, advice) {
  const observations = new Set(layers.flatMap((layer) => layer.items).flatMap((item) => item.observation ?? []));
  /** @type {(style: string, width: number, sample: SVGElement, meaning: string) => HTMLElement} */
  const entry = (style, width, sample, meaning) => html('span', { class: 'meaning' },
    svg('svg', { class: style, width, height: 10, 'aria-hidden': 'true' }, sample), meaning);
  return html('div', { class: 'legend' },
    lines.map(([style, meaning]) => entry(`link ${style}`, 28, svg('path', { class: 'line', d: 'M1 5H27' }), meaning)),
    [...observations].sort().map((word) => entry('', 10, drawObservation(word, 5, 5), word)),
    html('span', {}, advice));
}
