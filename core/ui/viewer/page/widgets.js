// The pieces that views are made of.

import { Failure } from './api.js';
import { fill, html } from './dom.js';
import { impactLink } from './links.js';
import { currentQuestion } from './route.js';
import { breakable, prose } from './text.js';

/** @import { Marks, Page } from './answers.js' */
/** @import { Content } from './dom.js' */

const FIRST_ROWS = 50;

/** What each tag means that does not say it. */
const MEANINGS = new Map([
  ['EXACT', 'The source leaves one possibility'],
  ['SOUND_SET', 'One of a set that holds the real target'],
  ['HEURISTIC', 'A guess'],
  ['rewrite', 'Stores what it loaded, unchanged'],
  ['async', 'Reached only through a queue or a scheduled task'],
  ['computed', 'Not the value itself, but computed from it or into it'],
  ['observed', 'Seen in a trace of the running application'],
  ['observed earlier', 'Seen in a trace, and the code has changed since'],
  ['only observed', 'Seen in a trace, and not found in the source'],
  ['only observed earlier', 'Seen in a trace and not found in the source, which has changed since'],
  ['via a trace', 'Reached only through a link that was seen in a trace, and not found in the source'],
]);

/** The lists that were opened, by view. They open again after Back, so that the page is as long as it was. */
const opened = new Set();

/** @type {Map<HTMLElement, () => void>} What loads each part again that has failed. */
const retries = new Map();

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

/**
 * @param {Content} title
 * @param {...Content} controls
 */
export function toolbar(title, ...controls) {
  return html('div', { class: 'toolbar' }, html('h1', {}, title), ...controls);
}

/** @param {string} text */
export function loading(text) {
  return html('p', { class: 'note loading' }, text);
}

/** @param {unknown} error */
export function failure(error) {
  const { code, message, remedy, candidates } = error instanceof Failure
    ? error
    : new Failure({ code: 'page-error', message: String(error), remedy: 'reload the page' });
  return html('div', { class: 'failure', role: 'alert' },
    html('p', {}, html('span', { class: 'tag' }, code), ' ', prose(message)),
    remedy && html('p', {}, 'What to do: ', prose(remedy)),
    html('ul', {}, candidates.map((id) => html('li', {}, impactLink({ id }, id)))));
}

/**
 * Fills an element with what load gives, showing the wait and any failure there.
 * @param {() => Promise<Content>} load
 * @param {(element: HTMLElement) => void} [then] Called once it is filled.
 */
export function deferred(load, then) {
  const element = html('div', { 'aria-busy': 'true' }, loading('Loading…'));
  const attempt = async () => {
    const content = await load().catch((error) => {
      if (error instanceof Failure && error.passes) retries.set(element, attempt);
      return failure(error);
    });
    fill(element, content).removeAttribute('aria-busy');
    then?.(element);
  };
  void attempt();
  return element;
}

/** Loads the parts again that failed because the server or the project was out of order. */
export function retryDeferred() {
  for (const [element, attempt] of [...retries]) {
    retries.delete(element);
    if (element.isConnected) attempt();
  }
}

/**
 * Something that is folded away, and made only once it is opened.
 * @param {string} name Tells it from the others of its view.
 * @param {Content} summary
 * @param {() => Content} content
 */
export function disclosure(name, summary, content) {
  const key = currentQuestion() + name;
  const details = html('details', { open: opened.has(key) }, html('summary', {}, summary));
  const follow = () => {
    if (details.open) opened.add(key);
    else opened.delete(key);
    if (details.open && details.children.length === 1) details.append(html('div', {}, content()));
  };
  details.addEventListener('toggle', follow);
  follow();
  return details;
}

/**
 * Shows a list as a table: its head at first, and all of it on request.
 * @template R
 * @param {Page<R> | undefined} page
 * @param {string[]} headings
 * @param {(row: R) => Content[]} cells
 * @param {{empty?: Content, first?: number}} [options] `empty` says what an empty list means, and what to do.
 */
export function table(page, headings, cells, { empty, first = FIRST_ROWS } = {}) {
  if (page?.empty === 'not-built') return note('The project has none, or none could be read. Overview names the gaps.');
  if (!page?.total) return note(empty);
  const cell = (/** @type {Content} */ value) => html('td', {}, typeof value === 'string' ? breakable(value) : value);
  const draw = (/** @type {R[]} */ rows) => rows.map((row) => html('tr', {}, cells(row).map(cell)));
  const key = currentQuestion() + JSON.stringify(page.rows[0]);
  const shown = opened.has(key) ? page.rows.length : first;
  const body = html('tbody', {}, draw(page.rows.slice(0, shown)));
  const showAll = () => {
    opened.add(key);
    body.append(...draw(page.rows.slice(shown)));
    body.rows[shown].querySelector('a')?.focus();
    more.remove();
  };
  const more = html('button', { click: showAll }, `Show all ${page.rows.length}`);
  const head = html('thead', {}, html('tr', {}, headings.map((heading) => html('th', { scope: 'col' }, heading))));
  return html('div', { class: 'table' },
    html('table', {}, headings.length > 0 && head, body),
    page.rows.length > shown && more,
    page.omitted > 0 && note(`${page.omitted} more of ${page.total} are not shown.`));
}

/**
 * Returns some rows as a whole list.
 * @template R
 * @param {R[]} rows
 * @returns {Page<R>}
 */
export function pageOf(rows) {
  return { rows, total: rows.length, omitted: 0 };
}

/** @param {number | string | undefined} number */
export function count(number) {
  return html('span', { class: 'count' }, number ?? 0);
}

/** @param {string | false | undefined} word */
export function tag(word) {
  return word && html('span', { class: `tag ${word}`, title: MEANINGS.get(word) }, word);
}

/**
 * Returns the word for what a trace has shown of a row.
 * @param {Marks} row
 */
export function observation({ observed, old, missed }) {
  return observed ? [missed && 'only', 'observed', old && 'earlier'].filter(Boolean).join(' ') : undefined;
}

/**
 * Most rows are exact, so only a weaker grade gets a tag.
 * @param {Marks} row
 */
export function tags(row) {
  const { grade, access = [], async, derived, missed } = row;
  const traced = observation(row) ?? (missed && 'via a trace');
  const words = [...access, async && 'async', derived && 'computed', grade !== 'EXACT' && grade, traced];
  return words.flatMap((word) => (word ? [' ', tag(word)] : []));
}

/**
 * Links that each change the URL, with the current one marked.
 * @param {string} label
 * @param {{text: string, url: string, current: boolean, hint?: string}[]} choices
 */
export function switcher(label, choices) {
  return html('span', { class: 'switcher', role: 'group', 'aria-label': label },
    choices.map(({ text, url, current, hint }, i) =>
      html('a', { href: url, title: hint, 'aria-current': current && 'true', 'data-key': `${label} ${i}` }, text)));
}

/**
 * A text box that goes to a URL made from its value when Enter is pressed.
 * @param {string} label
 * @param {string | undefined} value
 * @param {(text: string) => string} urlOf
 */
export function searchBox(label, value, urlOf) {
  const input = html('input', {
    type: 'search', value, placeholder: label, 'aria-label': label, 'data-key': label, spellcheck: 'false',
  });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = urlOf(input.value.trim());
  };
  return html('form', { role: 'search', submit }, input, html('button', { 'data-key': `${label} button` }, 'Go'));
}

/**
 * @param {string} label
 * @param {() => string | Promise<string>} text
 */
export function copyButton(label, text) {
  // Browsers allow a copy only during the click, so text that is still to come is handed over as a promise.
  const write = async () => navigator.clipboard.write([new ClipboardItem({ 'text/plain': text() })]);
  const copy = async () => {
    fill(button, await write().then(() => 'Copied', () => 'Could not copy'));
    setTimeout(fill, 2000, button, label);
  };
  const button = html('button', { click: copy }, label);
  return button;
}
