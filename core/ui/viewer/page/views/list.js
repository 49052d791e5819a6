// The list beside a picture, which has every row under its whole name.

import { fill, html } from '../dom.js';
import { hrefWith } from '../route.js';
import { copyButton, note, tags } from '../widgets.js';

/** @typedef {{id: string, label: string, file?: string, line?: number, grade?: string, access?: string[], derived?: boolean}} Entry */

const GRADES = ['EXACT', 'SOUND_SET', 'HEURISTIC'];

const ORDERS = new Map(/** @type {[string, (a: Entry, b: Entry) => number][]} */ ([
  ['By relevance', () => 0],
  ['By name', (a, b) => a.label.localeCompare(b.label, 'en')],
  ['By file', (a, b) => (a.file ?? '').localeCompare(b.file ?? '', 'en') || (a.line ?? 0) - (b.line ?? 0)],
  ['By grade', (a, b) => GRADES.indexOf(a.grade ?? '') - GRADES.indexOf(b.grade ?? '')],
]));

/** @param {Entry} entry */
function isWriter({ access = [] }) {
  return access.includes('write') || access.includes('delete');
}

/** @param {Entry} entry */
function asText({ label, access = [], grade, file, line }) {
  return [label, access.join(' '), grade, file && `${file}:${line ?? 1}`].join('\t');
}

/**
 * Lets a long name break between its parts, not within one.
 * @param {string} name
 */
function breakable(name) {
  return name.split(/(?<=\S)(?=[./])/).flatMap((part) => [html('wbr'), part]);
}

/** @param {Entry} entry */
function draw(entry) {
  const url = () => hrefWith({ select: entry.id, link: '', at: '', of: '' });
  // Groups may have been unfolded since the list was drawn, and the URL says which.
  return html('li', {}, html('a', { href: url(), click: (event) => void (event.currentTarget.href = url()), title: entry.file, 'data-key': `list ${entry.id}` }, breakable(entry.label)), ' ',
    tags({ ...entry, grade: entry.grade === 'EXACT' ? '' : entry.grade }));
}

/** @param {[title: string, entries: Entry[]][]} sections */
export function listOf(sections) {
  const text = html('input', { type: 'text', placeholder: 'Filter', 'aria-label': 'Filter the list', spellcheck: 'false' });
  const writers = html('input', { type: 'checkbox' });
  const order = html('select', { 'aria-label': 'Order' }, [...ORDERS.keys()].map((name) => html('option', {}, name)));
  const body = html('div', { class: 'list-body' });

  const chosen = () => {
    const words = text.value.toLowerCase().split(/\s+/);
    const fits = (/** @type {Entry} */ entry) =>
      (!writers.checked || isWriter(entry)) && words.every((word) => `${entry.label} ${entry.file ?? ''}`.toLowerCase().includes(word));
    return sections
      .map(([title, entries]) => ({ title, all: entries.length, entries: entries.filter(fits).sort(ORDERS.get(order.value)) }))
      .filter(({ entries }) => entries.length);
  };
  const redraw = () => {
    const parts = chosen().map(({ title, all, entries }) => html('details', { open: true },
      html('summary', {}, title, html('span', { class: 'count' }, entries.length < all ? `${entries.length} of ${all}` : all)),
      html('ul', { class: 'plain' }, entries.map(draw))));
    fill(body, parts.length ? parts : note('No row fits.'));
  };
  redraw();
  return html('section', { class: 'card list', 'aria-label': 'List' },
    html('div', { class: 'list-controls', input: redraw }, text, order,
      sections.some(([, entries]) => entries.some((entry) => entry.access?.length)) && html('label', {}, writers, ' Writers only'),
      copyButton('Copy', () => chosen().map(({ title, entries }) => `${title}\n${entries.map(asText).join('\n')}\n`).join('\n'))),
    body);
}
