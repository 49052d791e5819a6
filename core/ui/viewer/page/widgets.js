// The pieces that views are made of.

import { Failure } from './api.js';
import { fill, html } from './dom.js';
import { labelOf } from './names.js';
import { change, href, hrefWith } from './route.js';

/** @import { Page, Row } from './answers.js' */
/** @import { Content } from './dom.js' */
/** @import { Changes } from './route.js' */

const FIRST_ROWS = 50;

/**
 * Shows `backquoted` words of a tool's message as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split('`').map((part, i) => (i % 2 ? html('code', {}, part) : part));
}

/**
 * @param {Content} title
 * @param {...Content} content
 */
export function card(title, ...content) {
  return html('section', { class: 'card' }, html('h2', {}, title), ...content);
}

/** @param {...Content} content */
export function note(...content) {
  return html('p', { class: 'note' }, ...content);
}

export function loading() {
  return html('p', { class: 'note loading' }, 'Checking the saved files… A first analysis of a large project takes some seconds.');
}

/** @param {unknown} error */
export function failure(error) {
  const known = error instanceof Failure ? error : new Failure({ code: 'page-error', message: String(error), remedy: 'reload the page' });
  return html('div', { class: 'failure', role: 'alert' },
    html('p', {}, html('span', { class: 'tag' }, known.code), ' ', prose(known.message)),
    known.remedy && html('p', {}, 'What to do: ', prose(known.remedy)),
    html('ul', {}, known.candidates.map((id) => html('li', {}, html('a', { href: href('impact', { target: id }) }, id)))));
}

/**
 * Fills an element with what load gives, showing the wait and any failure there.
 * @param {() => Promise<Content>} load
 */
export function deferred(load) {
  const element = html('div', { 'aria-busy': 'true' }, loading());
  load().catch(failure).then((content) => fill(element, content).removeAttribute('aria-busy'));
  return element;
}

/**
 * Shows a list as a table: its head at first, and all of it on request.
 * @template R
 * @param {Page<R> | undefined} page
 * @param {string[]} headings
 * @param {(row: R) => Content[]} cells
 * @param {string} empty What an empty list means, and what to do about it.
 */
export function table(page, headings, cells, empty) {
  if (!page?.total) return note(page?.empty === 'not-built' ? 'This project has no such layer, or no lane could read it. The overview names the gaps.' : empty);
  const draw = (/** @type {R[]} */ rows) => rows.map((row) => html('tr', {}, cells(row).map((cell) => html('td', {}, cell))));
  const body = html('tbody', {}, draw(page.rows.slice(0, FIRST_ROWS)));
  const more = html('button', {
    click: () => {
      body.append(...draw(page.rows.slice(FIRST_ROWS)));
      body.rows[FIRST_ROWS].querySelector('a')?.focus();
      more.remove();
    },
  }, `Show all ${page.rows.length}`);
  return html('div', { class: 'table' },
    html('table', {}, html('thead', {}, html('tr', {}, headings.map((heading) => html('th', { scope: 'col' }, heading)))), body),
    page.rows.length > FIRST_ROWS && more,
    page.omitted > 0 && note(`${page.omitted} more of ${page.total} are not shown. Narrow the question to see them.`));
}

/** @param {Page<unknown> | undefined} page */
export function total(page) {
  return html('span', { class: 'count' }, page?.total ?? 0);
}

/**
 * A link to the picture of a node's impact.
 * @param {Pick<Row, 'id'> & Partial<Row>} row
 * @param {string} [text]
 */
export function impactLink(row, text = labelOf(row)) {
  return html('a', { href: href('impact', { target: row.id }), title: row.id }, text);
}

/**
 * A link that opens the source at a place.
 * @param {{file?: string, line?: number}} row
 */
export function place({ file, line }) {
  return file && html('a', { class: 'place', href: hrefWith({ at: `${line ?? 1}:${file}`, select: '', link: '' }), title: file },
    file.replace(/^.*\//s, ''), line ? `:${line}` : '');
}

/** @param {{grade?: string, access?: string[], async?: boolean}} row */
export function tags({ grade, access = [], async }) {
  return [...access, async && 'async', grade].map((word) => word && html('span', { class: `tag ${word}` }, word));
}

/**
 * Links that each change the URL, with the current one marked.
 * @param {string} label
 * @param {[text: string, url: string, current: boolean][]} choices
 */
export function switcher(label, choices) {
  return html('span', { class: 'switcher', role: 'group', 'aria-label': label },
    choices.map(([text, url, current]) => html('a', { href: url, 'aria-current': current && 'true', 'data-key': `${label} ${text}` }, text)));
}

/**
 * A text box that puts its value in the URL when Enter is pressed.
 * @param {string} label
 * @param {string | undefined} value
 * @param {(text: string) => Changes} changes
 */
export function searchBox(label, value, changes) {
  const input = html('input', { type: 'search', value, placeholder: label, 'aria-label': label, 'data-key': label, spellcheck: 'false' });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    change(changes(input.value.trim()));
  };
  return html('form', { role: 'search', submit }, input, html('button', {}, 'Go'));
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const button = html('button', {
    click: () => navigator.clipboard.writeText(text).then(() => 'Copied', () => 'The browser refused').then((said) => fill(button, said)),
  }, label);
  return button;
}
