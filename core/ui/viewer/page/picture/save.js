// Saves a picture as a file that looks the same outside this page.

import { html, svg } from '../dom.js';

const PAINT = ['fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'stroke-linecap', 'opacity', 'font-family', 'font-size', 'font-weight', 'text-anchor'];

/**
 * @param {SVGSVGElement} picture
 * @param {string} name
 */
export function saveAsSVG(picture, name) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const copies = copy.querySelectorAll('*');
  picture.querySelectorAll('*').forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const property of PAINT) copies[i].setAttribute(property, style.getPropertyValue(property));
  });
  copy.querySelectorAll('.reach').forEach((element) => element.remove());
  copy.prepend(svg('rect', { width: '100%', height: '100%', fill: getComputedStyle(picture).backgroundColor }));
  const url = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: 'image/svg+xml' }));
  html('a', { href: url, download: `${name.replace(/[^\p{L}\p{N}._-]+/gu, '-')}.svg` }).click();
  URL.revokeObjectURL(url);
}
