// What the colours and dashes of links mean.

import { html, svg } from '../dom.js';

/** @typedef {[style: string, meaning: string][]} Marks */

/** @type {Marks} */
export const GRADE_MARKS = [['neutral EXACT', 'exact'], ['neutral SOUND_SET', 'one of a sound set'], ['neutral HEURISTIC', 'a guess']];

/**
 * @param {Marks} marks
 * @param {string} advice
 */
export function legend(marks, advice) {
  return html('div', { class: 'legend' },
    marks.map(([style, meaning]) => html('span', { class: 'meaning' },
      svg('svg', { class: `link ${style}`, width: 28, height: 8, 'aria-hidden': 'true' }, svg('path', { class: 'line', d: 'M1 4H27' })), meaning)),
    html('span', {}, advice));
}
