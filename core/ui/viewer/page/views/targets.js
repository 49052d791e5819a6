// The lists that a target for the picture is picked from.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, place } from '../links.js';
import { href, hrefWith, NO_LOOKS } from '../route.js';
import { card, count, note, searchBox, switcher, table, toolbar } from '../widgets.js';
import { about, search } from './search.js';

/** @import { Row } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

const KINDS = new Map([
  ['table', 'Tables'], ['column', 'Columns'], ['endpoint', 'Endpoints'], ['screen', 'Screens'],
  ['entry', 'Entries'], ['statement', 'Statements'], ['symbol', 'Code'],
]);

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function targets(stage) {
  const { kind = 'table', query } = stage.params;
  const title = KINDS.get(kind) ?? kind;
  const { nodes } = await stage.ask('browse', { kind, query, ...EVERYTHING, limit: 2000 });
  const kinds = [...KINDS].map(([name, text]) =>
    ({ text, url: href('impact', { kind: name, query }), current: name === kind }));
  const head = toolbar('Pick what to trace', switcher('Kind', kinds),
    searchBox('Filter by name or comment', query, (text) => hrefWith({ ...NO_LOOKS, query: text })));
  if (query && !nodes.total) {
    const found = await search(stage);
    const remark = note(`None of the ${title.toLowerCase()} holds this very text, so everything was searched.`);
    return { ...found, content: html('div', {}, head, remark, found.content) };
  }
  const list = table(nodes, ['Name', 'About', '', 'Declared in'],
    (row) => [impactLink(row), about(row), kind === 'table' && columnsLink(row), place(row)],
    { empty: 'There are none.' });
  return { content: [head, card([title, count(nodes.total)], list)] };
}

/** @param {Row} row */
function columnsLink({ id }) {
  return html('a', { href: href('data', { table: id }) }, 'columns');
}
