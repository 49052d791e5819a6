// A picture with its legend above it and its list beside it.

import { html } from '../dom.js';
import { Canvas } from '../picture/canvas.js';
import { legend } from '../picture/legend.js';
import { saveAsSVG } from '../picture/save.js';
import { change, currentRoute } from '../route.js';
import { listOf } from './list.js';

/** @import { Lines } from '../picture/legend.js' */
/** @import { Picture, Subject } from '../picture/picture.js' */
/** @import { Section } from './list.js' */

/** In a narrower window, as page.css has it, the list lies folded above the picture. */
const WIDE = matchMedia('(width >= 1200px)');

/**
 * @typedef {object} Plan
 * @property {Subject} subject
 * @property {Section[]} sections
 * @property {Lines} lines
 * @property {string} advice
 * @property {(picture: Picture) => void} [light] Marks what the URL selects.
 */

/** @param {Plan} plan */
export function board({ subject, sections, lines, advice, light }) {
  const canvas = new Canvas(subject);
  const key = legend(lines, subject.layers, advice);
  const list = listOf(sections);
  const foldAll = html('button', { click: () => change({ open: '' }) }, 'Fold all');
  const save = html('button', { click: () => saveAsSVG(canvas.draw().element, key, subject.label) }, 'Save as SVG');
  // The scroll bar of a wide picture is at its foot, far out of sight.
  const pan = (/** @type {number} */ way) => canvas.element.scrollBy(way * 0.8 * canvas.element.clientWidth, 0);
  const pans = html('span', { class: 'whole' },
    html('button', { click: () => pan(-1) }, '← Left'), ' ', html('button', { click: () => pan(1) }, 'Right →'));
  /** @type {{picture?: Picture, selection?: string, isWide?: boolean}} */
  let last = {};

  function look() {
    const { select, link, open } = currentRoute().params;
    const now = { picture: canvas.draw(), selection: JSON.stringify([select, link]), isWide: WIDE.matches };
    foldAll.hidden = !open;
    pans.hidden = canvas.element.scrollWidth <= canvas.element.clientWidth;
    if (now.isWide !== last.isWide) list.open = now.isWide;
    if (now.picture !== last.picture || now.selection !== last.selection) light?.(now.picture);
    // Someone who goes through the list above the picture stays with the list.
    if (now.selection !== last.selection && (now.isWide || !list.contains(document.activeElement))) {
      canvas.element.querySelector('.chosen')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    }
    last = now;
  }

  const content = html('div', {},
    html('div', { class: 'board-head' }, key, pans, foldAll, save),
    html('div', { class: 'board' }, canvas.element, list));
  return { content, look, canvas };
}
