// Measures labels and breaks them into lines, because SVG text does not wrap by itself.

import { partsOf, wordsOf } from '../names.js';

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
const family = getComputedStyle(document.documentElement).getPropertyValue('--sans');

/** These are the fonts of picture.css. */
export const FONTS = { label: `12.5px ${family}`, heading: `11.5px ${family}`, title: `600 13px ${family}` };

/**
 * @param {string} text
 * @param {string} [font]
 */
export function textWidth(text, font = FONTS.label) {
  ruler.font = font;
  return ruler.measureText(text.trimEnd()).width;
}

/**
 * Breaks a name between its parts. Only a part that is wider than a line breaks between its words, and only such a
 * word between its letters.
 * @param {string} name
 * @param {number} width
 * @param {string} [font]
 */
export function wrap(name, width, font) {
  const fits = (/** @type {string} */ text) => textWidth(text, font) <= width;
  if (fits(name)) return name ? [name] : [];
  const pieces = partsOf(name)
    .flatMap((part) => (fits(part) ? part : wordsOf(part)))
    .flatMap((word) => (fits(word) ? word : [...word]));
  const lines = [];
  let line = '';
  for (const piece of pieces) {
    if (line && !fits(line + piece)) {
      lines.push(line);
      line = '';
    }
    line += piece;
  }
  return [...lines, line];
}
