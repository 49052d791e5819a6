// The lists that a target for the picture is picked from.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { href, hrefWith } from '../route.js';
import { card, impactLink, place, searchBox, switcher, table, total } from '../widgets.js';

/** @import { Scene, Stage } from '../view.js' */

const KINDS = new Map([
  ['table', 'Tables'], ['column', 'Columns'], ['endpoint', 'Endpoints'], ['screen', 'Screens'],
  ['entry', 'Entries'], ['statement', 'Statements'], ['symbol', 'Code'],
]);

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function targets({ params: { kind = 'table', query }, ask }) {
  const { nodes } = await ask('browse', { kind, query, ...EVERYTHING, limit: 2000 });
  const columnsOf = (/** @type {string} */ id) => href('impact', { kind: 'column', query: `${id.slice('table:'.length).split(' @')[0]}.` });
  return {
    content: [
      html('div', { class: 'toolbar' },
        html('h1', {}, 'Pick what to trace'),
        switcher('Kind', [...KINDS].map(([name, title]) => [title, href('impact', { kind: name, query }), name === kind])),
        searchBox('Filter by name or comment', query, (text) => hrefWith({ query: text }))),
      card([KINDS.get(kind), total(nodes)], table(nodes, ['Name', 'About', 'Declared in'], (row) => [
        [impactLink(row), ' ', kind === 'table' && html('a', { class: 'place', href: columnsOf(row.id) }, 'columns')],
        html('span', { class: 'note' }, [row.signature, row.comment].filter(Boolean).join(' · ')),
        place(row),
      ], 'Nothing of this kind fits. Clear the filter, or try another kind.')),
    ],
  };
}
