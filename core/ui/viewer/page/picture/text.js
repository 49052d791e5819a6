// Measures labels, because SVG text neither wraps nor clips by itself.

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
ruler.font = `12.5px ${getComputedStyle(document.documentElement).getPropertyValue('--sans')}`;

/** @param {string} text */
export function textWidth(text) {
  return ruler.measureText(text).width;
}

/**
 * Shortens text in the middle, since paths and names differ most at their ends.
 * @param {string} text
 * @param {number} width
 */
export function fit(text, width) {
  const letters = [...text];
  let shown = text;
  for (let keep = Math.min(letters.length - 1, 120); keep > 3 && textWidth(shown) > width; keep--) {
    const head = Math.floor(keep / 3);
    shown = `${letters.slice(0, head).join('')}…${letters.slice(head - keep).join('')}`;
  }
  return shown;
}
