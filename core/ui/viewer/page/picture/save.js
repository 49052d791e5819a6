// Saves a picture as a file that looks the same outside this page.

import { html, svg } from '../dom.js';
import { textWidth } from './text.js';

const PAINT = ['fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'stroke-linecap', 'opacity', 'font-family', 'font-size', 'font-weight', 'text-anchor'];
const LEGEND_HEIGHT = 28;

/**
 * @param {SVGSVGElement} picture
 * @param {Element} legend
 * @param {string} name
 */
export function saveAsSVG(picture, legend, name) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const copies = copy.querySelectorAll('*');
  picture.querySelectorAll('*').forEach((element, i) => paintLike(element, copies[i]));
  copy.querySelectorAll('.reach').forEach((element) => element.remove());
  const box = picture.viewBox.baseVal;
  const width = Math.max(box.width, addLegend(copy, picture, legend));
  const height = box.height + LEGEND_HEIGHT;
  for (const [attribute, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) copy.setAttribute(attribute, String(value));
  copy.prepend(svg('rect', { width: '100%', height: '100%', fill: getComputedStyle(picture).backgroundColor }));
  const url = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: 'image/svg+xml' }));
  html('a', { href: url, download: `${name.replace(/[^\p{L}\p{N}._-]+/gu, '-')}.svg` }).click();
  URL.revokeObjectURL(url);
}

/**
 * Draws the legend under the copy, and returns its width.
 * @param {SVGSVGElement} copy
 * @param {SVGSVGElement} picture
 * @param {Element} legend
 */
function addLegend(copy, picture, legend) {
  const y = picture.viewBox.baseVal.height + LEGEND_HEIGHT / 3;
  let x = 12;
  for (const line of legend.querySelectorAll('.line')) {
    const meaning = line.closest('.meaning')?.textContent ?? '';
    copy.append(paintLike(line, svg('path', { d: `M${x} ${y}h26` })), paintLike(picture, svg('text', { x: x + 32, y: y + 4 }, meaning)));
    x += 50 + textWidth(meaning);
  }
  return x;
}

/**
 * @param {Element} model
 * @param {Element} element
 */
function paintLike(model, element) {
  const style = getComputedStyle(model);
  for (const property of PAINT) element.setAttribute(property, style.getPropertyValue(property));
  return element;
}
