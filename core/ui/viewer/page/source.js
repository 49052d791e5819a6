// Shows source that the server has checked against the index.

import { call, Failure, post } from './api.js';
import { html } from './dom.js';
import { href } from './route.js';
import { deferred, note } from './widgets.js';

/** @import { Row, Snippet } from './answers.js' */

const LINES_BEFORE = 4;
const LINES_AFTER = 40;
const BUDGET = { maxLines: 400, maxBytes: 48000 };

/**
 * Shows a declaration, or the lines around it when only its start is known.
 * @param {Pick<Row, 'id' | 'file' | 'line'>} row
 */
export function sourceOf({ id, file, line = 1 }) {
  return deferred(() => snippet({ symbol: id }).catch((error) => {
    if (!(error instanceof Failure) || error.code !== 'no-extent') throw error;
    return file ? around(file, line) : note('No file declares this.');
  }));
}

/**
 * @param {string} file
 * @param {number} line
 */
export function sourceAround(file, line) {
  return deferred(() => around(file, line));
}

/**
 * @param {string} file
 * @param {number} line
 */
function around(file, line) {
  return snippet({ file, fromLine: Math.max(1, line - LINES_BEFORE), toLine: line + LINES_AFTER }, line);
}

/**
 * @param {Record<string, unknown>} what
 * @param {number} [marked] A line to point at.
 */
async function snippet(what, marked) {
  const { answer } = await call('code_snippet', { ...what, ...BUDGET });
  /** @type {[style: string, text: string][][]} */
  const lines = await post(`highlight?${new URLSearchParams({ file: answer.file })}`, indented(answer));
  return html('figure', { class: 'source' },
    html('figcaption', {}, html('a', { href: href('code', { file: answer.file }) }, answer.file)),
    html('pre', { tabindex: 0 }, lines.map((pieces, i) =>
      html('span', { class: answer.fromLine + i === marked ? 'line marked' : 'line', 'data-line': answer.fromLine + i },
        pieces.map(([style, text]) => (style ? html('span', { class: style }, text) : text)), '\n'))),
    answer.cut && note(`Cut by ${answer.cut} at line ${answer.toLine}; it runs to line ${answer.lastLine}. `,
      html('a', { href: href('code', { file: answer.file, at: `${answer.toLine}:${answer.file}` }) }, 'Read on')));
}

/**
 * A declaration's text starts at its first token, without the indentation of that line.
 * @param {Snippet} answer
 */
function indented({ text, fromColumn = 1 }) {
  const width = fromColumn - 1;
  return text.includes('\n') && width <= 16 ? (text.includes('\n\t') ? '\t' : ' ').repeat(width) + text : text;
}
