// Saves a picture as a file that looks the same outside this page.

import { html, svg } from '../dom.js';
import { textWidth } from './measure.js';

const PAINT = [
  'fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'stroke-linecap', 'paint-order', 'opacity',
  'font-family', 'font-size', 'font-weight', 'text-anchor',
];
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
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  for (const [attribute, value] of Object.entries(size)) copy.setAttribute(attribute, String(value));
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
  const y = picture.viewBox.baseVal.height + 4;
  let x = 12;
  for (const sample of legend.querySelectorAll('svg > *')) {
    const meaning = sample.closest('.meaning')?.textContent ?? '';
    const indent = 6 + Number(sample.parentElement?.getAttribute('width'));
    copy.append(svg('g', { transform: `translate(${x} ${y})` },
      paintLike(sample, /** @type {Element} */ (sample.cloneNode())),
      paintLike(picture, svg('text', { x: indent, y: 9 }, meaning))));
    x += indent + textWidth(meaning) + 18;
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
