// Shows source that the server has checked against the index.

import { call, Failure, post } from './api.js';
import { html } from './dom.js';
import { href } from './route.js';
import { deferred, note, place } from './widgets.js';

/** @import { Row, Snippet } from './answers.js' */

/** The text goes back to be highlighted, in a request that may take 4 MiB. */
const BUDGET = { maxBytes: 3 << 20 };

/**
 * Shows a declaration, or its file when only its start is known.
 * @param {Pick<Row, 'id' | 'file' | 'line'>} row
 */
export function sourceOf({ id, file, line = 1 }) {
  return deferred(() => declaration(id).catch((error) => {
    if (!(error instanceof Failure) || error.code !== 'no-extent') throw error;
    return file ? wholeFile({ file, line }) : note('No file declares this.');
  }), reveal);
}

/**
 * Shows a file at one of its lines.
 * @param {{file: string, line: number, id?: string}} site The id is that of what is declared there.
 */
export function sourceAt(site) {
  return deferred(() => wholeFile(site), reveal);
}

/** @param {HTMLElement} element */
function reveal(element) {
  const [pane, marked] = [element.closest('.pane'), element.querySelector('.marked')];
  if (pane && marked) pane.scrollTop += marked.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
}

/** @param {string} id */
async function declaration(id) {
  const { answer } = await call('code_snippet', { symbol: id, ...BUDGET });
  const { file, fromLine, toLine } = answer;
  // The text of a declaration starts at its first token. That of a statement in a configuration file is all that is given out.
  const lines = await call('code_snippet', { file, fromLine, toLine, ...BUDGET }).then((response) => response.answer, () => undefined);
  return figure(lines ?? answer, undefined, lines && place({ file, line: fromLine }, { text: 'Whole file', keep: true }));
}

/** @param {{file: string, line: number, id?: string}} site */
async function wholeFile({ file, line, id }) {
  const { answer, basis } = await call('code_snippet', { file, ...BUDGET });
  if (basis.generation === document.body.dataset.generation) return figure(answer, line);
  // The line was counted before the project changed.
  const moved = id ? await call('code_snippet', { symbol: id, maxLines: 1 }).then((response) => response.answer, () => undefined) : undefined;
  return moved?.file === file
    ? figure(answer, moved.fromLine)
    : figure(answer, undefined, `The project has changed, so line ${line} may have moved and is not marked.`);
}

/**
 * @param {Snippet} snippet
 * @param {number} [marked] A line to point at.
 * @param {Node | string} [aside]
 */
async function figure({ file, text, fromLine, toLine, lastLine, cut }, marked, aside) {
  /** @type {[style: string, text: string][][]} */
  const lines = await post(`highlight?${new URLSearchParams({ file })}`, text);
  return html('figure', { class: 'source' },
    html('figcaption', {}, html('a', { href: href('code', { file }) }, file), ' ', html('span', { class: 'note' }, aside)),
    html('pre', { tabindex: 0 }, lines.map((pieces, i) =>
      html('span', { class: fromLine + i === marked ? 'line marked' : 'line', 'data-line': fromLine + i },
        pieces.map(([style, piece]) => (style ? html('span', { class: style }, piece) : piece)), '\n'))),
    cut && note(`Only 3 MiB are shown, up to line ${toLine} of ${lastLine}.`));
}
