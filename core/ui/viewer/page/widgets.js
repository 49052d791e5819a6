// The pieces that views are made of.

import { Failure } from './api.js';
import { fill, html } from './dom.js';
import { labelOf } from './names.js';
import { href, hrefWith } from './route.js';

/** @import { Page, Row } from './answers.js' */
/** @import { Content } from './dom.js' */

const FIRST_ROWS = 50;

/** Where the page has what a message calls by a tool's name. */
const ON_THE_PAGE = new Map([
  ['code_search', 'the search box'], ['code_context', 'the search box'], ['file_outline', 'a file’s outline'], ['code_snippet', 'the source panel'],
  ['code_trace', 'callers and callees'], ['browse', 'the lists under Impact'], ['impact', 'Impact'], ['flow', 'Impact'], ['lineage', 'Lineage'],
  ['usages', 'Usages'], ['overview', 'Overview'], ['index_status', 'Overview'], ['changed_impact', 'My changes'], ['schema_check', 'My changes'],
]);

/**
 * Shows `backquoted` words of a tool's message as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split('`').map((part, i) => (i % 2 ? ON_THE_PAGE.get(part) ?? html('code', {}, part) : part));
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
 * @param {(element: HTMLElement) => void} [then] Called once it is filled.
 */
export function deferred(load, then) {
  const element = html('div', { 'aria-busy': 'true' }, loading());
  load().catch(failure).then((content) => {
    fill(element, content).removeAttribute('aria-busy');
    then?.(element);
  });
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
 * @param {{file?: string, line?: number, id?: string}} row With an id, the place is found again after the file has changed.
 * @param {{text?: string, keep?: boolean}} [options] `keep` leaves what is chosen in the picture and the panel as it is.
 */
export function place({ file, line, id }, { text, keep } = {}) {
  const url = hrefWith({ at: `${line ?? 1}:${file}`, of: id, ...(keep ? {} : { select: '', link: '' }) });
  return file && html('a', { class: 'place', href: url, title: file }, text ?? [file.replace(/^.*\//s, ''), line ? `:${line}` : '']);
}

/** @param {{grade?: string, access?: string[], async?: boolean, derived?: boolean}} row */
export function tags({ grade, access = [], async, derived }) {
  return [...access, async && 'async', derived && 'computed', grade].map((word) => word && html('span', { class: `tag ${word}` }, word));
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
 * A text box that goes to a URL made from its value when Enter is pressed.
 * @param {string} label
 * @param {string | undefined} value
 * @param {(text: string) => string} urlOf
 */
export function searchBox(label, value, urlOf) {
  const input = html('input', { type: 'search', value, placeholder: label, 'aria-label': label, 'data-key': label, spellcheck: 'false' });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = urlOf(input.value.trim());
  };
  return html('form', { role: 'search', submit }, input, html('button', {}, 'Go'));
}

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const copy = async () => {
    fill(button, await navigator.clipboard.writeText(text()).then(() => 'Copied', () => 'The browser refused'));
    setTimeout(fill, 2000, button, label);
  };
  const button = html('button', { click: copy }, label);
  return button;
}
