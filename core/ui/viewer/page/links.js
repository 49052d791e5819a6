// Links to nodes and to lines of source.

import { html } from './dom.js';
import { fileName, labelOf, wordsOf } from './names.js';
import { href, hrefWith, NO_SELECTION } from './route.js';
import { breakable } from './text.js';

/** @import { Row } from './answers.js' */
/** @import { Attributes, Content } from './dom.js' */
/** @import { Changes } from './route.js' */

const LONG_FILE_NAME = 28;

let generation = '';

/**
 * A link to a line says in which generation it was counted, so that it marks no other line later.
 * @param {string} shown
 */
export function countLinesIn(shown) {
  generation = shown;
}

/**
 * Returns the parameters of the URL that opens the source at a place.
 * @param {{file?: string, line?: number, id?: string}} site With an id, it is found again after the file has changed.
 */
export function placeParams({ file, line, id }) {
  return { at: `${line ?? 0}:${file}`, of: id, seen: generation };
}

/**
 * A link that changes some parameters of the URL as it is when the link is used.
 * @param {Changes} changes
 * @param {Attributes} attributes
 * @param {...Content} content
 */
export function changeLink(changes, attributes, ...content) {
  const update = () => link.setAttribute('href', hrefWith(changes));
  const link = html('a', { ...attributes, click: update, pointerdown: update }, ...content);
  update();
  return link;
}

/**
 * A link that shows a node in the panel.
 * @param {string} id
 * @param {string} text
 */
export function selectLink(id, text) {
  return changeLink({ ...NO_SELECTION, select: id }, { title: id, 'data-select': id }, breakable(text));
}

/**
 * A link to the picture of a node's impact.
 * @param {Pick<Row, 'id'> & Partial<Row>} row
 * @param {string} [text]
 */
export function impactLink(row, text = labelOf(row)) {
  return html('a', { href: href('impact', { target: row.id }), title: row.id }, breakable(text));
}

/**
 * A link that opens the source at a place.
 * @param {{file?: string, line?: number, id?: string}} site
 * @param {{text?: Content, keep?: boolean}} [options] `keep` leaves what is chosen in the picture and the panel.
 */
export function place(site, { text, keep } = {}) {
  if (!site.file) return undefined;
  const params = placeParams(site);
  const attributes = { class: 'place', title: site.file, 'data-at': params.at };
  return changeLink({ ...(keep ? {} : NO_SELECTION), ...params }, attributes, text ?? placeName(site.file, site.line));
}

/**
 * A line's number stays with the end of its file's name.
 * @param {string} file
 * @param {number} [line]
 */
export function placeName(file, line) {
  const name = fileName(file);
  const words = name.length > LONG_FILE_NAME ? wordsOf(name) : [name];
  const last = html('span', { class: 'whole' }, words.pop(), line ? `:${line}` : '');
  return html('span', { class: 'part' }, words.flatMap((word) => [word, html('wbr')]), last);
}
