// Shows source that the server has checked against the index.

import { call, codeOf, post } from './api.js';
import { html } from './dom.js';
import { place, placeParams } from './links.js';
import { href } from './route.js';
import { breakable } from './text.js';
import { deferred, note } from './widgets.js';

/** @import { Row, Snippet } from './answers.js' */
/** @import { Params } from './route.js' */

/**
 * @typedef {object} Site
 * @property {string} file
 * @property {number} line Zero for the whole file.
 * @property {string} [id] What is declared there.
 * @property {string} [seen] The generation in which the line was counted.
 *
 * @typedef {object} Pointer
 * @property {number} [line] The line to bring into sight.
 * @property {boolean} [unsure] Whether it may be another line by now.
 * @property {Node | string} [aside]
 */

/** The text goes back to be highlighted, in a request that may take 4 MiB. */
const BUDGET = { maxBytes: 3 << 20 };

/**
 * Returns the place that a URL names.
 * @param {Partial<Params>} params
 * @returns {Site | undefined}
 */
export function siteOf({ at, of, seen }) {
  const [, line, file] = at?.match(/^(\d+):(.+)$/s) ?? [];
  return file ? { file, line: Number(line), id: of, seen } : undefined;
}

/**
 * Shows a declaration, or its file when only its start is known.
 * @param {Partial<Pick<Row, 'id' | 'file' | 'line'>>} row
 * @param {(line: string) => boolean} [isWanted] Picks a line of the declaration to mark.
 */
export function sourceOf(row, isWanted) {
  const site = row.file ? siteOf(placeParams(row)) : undefined;
  const otherwise = async () => (site ? wholeFile(site) : note('No file declares this.'));
  const load = () => (row.id ? declaration(row.id, isWanted) : otherwise()).catch((error) => {
    if (codeOf(error) !== 'no-extent') throw error;
    return otherwise();
  });
  return deferred(load, reveal);
}

/**
 * Shows a file at one of its lines.
 * @param {Site} site
 */
export function sourceAt(site) {
  return deferred(() => wholeFile(site), reveal);
}

/** @param {HTMLElement} element */
function reveal(element) {
  const [pane, line] = [element.closest('.pane'), element.querySelector('.sought')];
  if (!pane || !line) return;
  pane.scrollTop += line.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
}

/**
 * @param {string} id
 * @param {(line: string) => boolean} [isWanted]
 */
async function declaration(id, isWanted) {
  const { answer } = await call('code_snippet', { symbol: id, ...BUDGET });
  const { file, fromLine, toLine } = answer;
  const wanted = isWanted ? answer.text.split('\n').findIndex(isWanted) : -1;
  // A declaration's text lacks the indentation of its first line, so its lines are asked for. A configuration file
  // refuses that, and gives out only the statement.
  const lines = await call('code_snippet', { file, fromLine, toLine, ...BUDGET }).catch(() => undefined);
  return figure(lines?.answer ?? answer, {
    line: wanted < 0 ? undefined : fromLine + wanted,
    aside: lines && place({ file, line: fromLine, id }, { text: 'Whole file', keep: true }),
  });
}

/** @param {Site} site */
async function wholeFile({ file, line, id, seen }) {
  const response = await call('code_snippet', { file, ...BUDGET }).catch((error) => {
    if (codeOf(error) !== 'not-found' && codeOf(error) !== 'ambiguous') throw error;
  });
  // The tool also takes the end of a path, and so may have found a namesake.
  if (response?.answer.file !== file) {
    return note('Open ', html('code', {}, file, line > 0 && `:${line}`), ' in your editor. ',
      'Cascade shows only files that it has analysed, and no configuration.');
  }
  const { answer, basis } = response;
  if (!line || !seen || seen === basis.generation) return figure(answer, { line });
  const matches = id ? (await call('code_search', { query: id })).answer.matches.rows : [];
  const moved = matches.find((row) => row.id === id && row.file === file);
  if (moved) return figure(answer, { line: moved.line });
  return figure(answer, { line, unsure: true, aside: `The project has changed, so line ${line} may have moved.` });
}

/**
 * @param {Snippet} snippet
 * @param {Pointer} pointer
 */
async function figure({ file, text, fromLine, toLine, lastLine, cut }, { line, unsure, aside }) {
  /** @type {[style: string, text: string][][]} */
  const lines = await post(`highlight?${new URLSearchParams({ file })}`, text);
  const sought = unsure ? 'line sought' : 'line sought marked';
  return html('figure', { class: 'source' },
    html('figcaption', {},
      html('a', { href: href('code', { file }), title: 'Its outline' }, breakable(file)),
      html('span', { class: unsure ? 'unsure' : 'note' }, aside)),
    html('pre', { tabindex: 0 }, lines.map((pieces, i) =>
      html('span', { class: fromLine + i === line ? sought : 'line', 'data-line': fromLine + i },
        pieces.map(([style, piece]) => (style ? html('span', { class: style }, piece) : piece)), '\n'))),
    cut && note(`Only 3 MiB are shown, up to line ${toLine} of ${lastLine}.`));
}
