// What the search box finds, with each sort of thing apart so that none buries another.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, placeName, selectLink } from '../links.js';
import { kindOf, labelOf } from '../names.js';
import { href } from '../route.js';
import { breakable } from '../text.js';
import { card, count, note, pageOf, table } from '../widgets.js';
import { selectedCode } from './callers.js';

/** @import { Row } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/** Code is plentiful, so it comes after what would be lost in it. */
const GROUPS = [
  ['table', 'Tables'], ['column', 'Columns'], ['screen', 'Screens'], ['endpoint', 'Endpoints'],
  ['entry', 'Schedules and listeners'], ['symbol', 'Code'], ['statement', 'Statements'], ['file', 'Files'],
];

/** These have a schema comment or a title, which is searched too. */
const COMMENTED = ['table', 'column', 'screen'];

/** The rows that the groups share at first. */
const FIRST_ROWS = 20;

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function search({ params: { query }, ask }) {
  const [{ matches }, ...browsed] = await Promise.all([
    ask('code_search', { query, ...EVERYTHING }),
    ...COMMENTED.map((kind) => ask('browse', { kind, query, ...EVERYTHING })),
  ]);
  const found = [...matches.rows, ...browsed.flatMap(({ nodes }) => nodes.rows)];
  const rows = [...new Map(found.map((row) => [row.id, row])).values()];
  const groups = GROUPS
    .map(([kind, title]) => ({ title, page: pageOf(rows.filter((row) => kindOf(row.id) === kind)) }))
    .filter(({ page }) => page.total);
  const first = Math.max(5, Math.floor(FIRST_ROWS / groups.length));
  return {
    content: html('div', { class: 'matches' },
      groups.map(({ title, page }) => card([title, count(page.total)], table(page, [], cells, { first }))),
      !rows.length && note('Nothing has this in its name. That is no proof that it is absent: try a shorter part.'),
      matches.omitted > 0 && note(`${matches.omitted} weaker matches are not shown. Type more of the name.`)),
    details: () => selectedCode(rows),
  };
}

/** @param {Row} row */
function cells(row) {
  const isCode = kindOf(row.id) === 'symbol' || kindOf(row.id) === 'file';
  const { file } = row;
  return [
    isCode ? selectLink(row.id, labelOf(row)) : impactLink(row),
    about({ ...row, signature: row.signature ?? (kindOf(row.id) === 'symbol' ? row.kind : '') }),
    file && html('a', { class: 'place', href: href('code', { file }), title: file }, placeName(file)),
  ];
}

/** @param {Row} row */
export function about({ signature, comment }) {
  return html('span', { class: 'note' }, signature && html('code', {}, breakable(signature)), ' ', comment);
}
