// The picture of one thing between what points at it and what it points at.

import { Canvas } from './canvas.js';

/** @import { Item } from './fold.js' */

/**
 * Returns a canvas, and what draws in it once it is on the page.
 * @param {string} centre
 * @param {[before: string, centre: string, after: string]} titles
 * @param {{from: string, to: string, grade: string}[]} relations
 * @param {(id: string) => string} labelOf
 * @param {(id: string) => void} choose
 */
export function neighbourhood(centre, titles, relations, labelOf, choose) {
  // What lies on both sides gets two boxes, told apart by the layer in front of the id.
  const item = (/** @type {number} */ layer, /** @type {string} */ id) =>
    /** @type {Item} */ ({ id: layer + id, label: labelOf(id), hint: labelOf(id), group: '', tone: 'neutral', focus: layer === 1 });
  const before = relations.filter(({ from, to }) => to === centre && from !== centre);
  const after = relations.filter(({ from }) => from === centre);
  const layers = [before.map(({ from }) => from), [centre], after.map(({ to }) => to)]
    .map((ids, layer) => ({ title: titles[layer], items: [...new Set(ids)].map((id) => item(layer, id)) }));
  const connections = [
    ...before.map(({ from, grade }) => ({ from: `0${from}`, to: `1${centre}`, grade })),
    ...after.map(({ to, grade }) => ({ from: `1${centre}`, to: `2${to}`, grade })),
  ].map((connection) => ({ ...connection, tone: /** @type {const} */ ('neutral') }));

  const canvas = new Canvas({ label: `Around ${labelOf(centre)}`, layers, connections, chooseItem: ({ id }) => choose(id.slice(1)) });
  return { canvas: canvas.element, draw: () => void canvas.draw() };
}
