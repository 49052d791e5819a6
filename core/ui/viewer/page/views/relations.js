// Tables, and the foreign keys and joins between them.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, place, selectLink } from '../links.js';
import { counted, labelOf } from '../names.js';
import { currentRoute, href } from '../route.js';
import { sourceOf } from '../source.js';
import { breakable } from '../text.js';
import { card, count, table } from '../widgets.js';
import { neighbourhood } from './neighbourhood.js';

/** @import { Page, Relation } from '../answers.js' */
/** @import { Details, Scene, Stage } from '../view.js' */

/** @param {Stage} stage */
export function relations(stage) {
  return stage.params.table ? oneTable(stage) : allTables(stage);
}

/** @param {string} id */
export function tableLink(id) {
  return html('a', { href: href('data', { table: id }) }, breakable(labelOf({ id })));
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function allTables({ ask }) {
  const answer = await ask('erd', EVERYTHING);
  const tables = table(answer.tables, ['Table', 'Columns', 'Relations'],
    (row) => [[tableLink(row.id), html('div', { class: 'note' }, row.comment)], row.columns, row.relations],
    { empty: 'No table was found.' });
  return {
    content: html('div', { class: 'beside lopsided' },
      card(['Tables', count(answer.tables.total)], tables), relationsCard(answer.relations)),
    details: () => selectedJoin(answer.relations),
  };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function oneTable({ params, ask }) {
  const answer = await ask('erd', { table: params.table, ...EVERYTHING });
  const [centre] = answer.tables.rows;
  const { content, look } = neighbourhood({
    centre: centre.id,
    titles: ['Refer to it', 'Table', 'It refers to'],
    relations: answer.relations.rows,
    labelOf: (id) => labelOf({ id }),
    leadsTo: (id) => ({ table: id }),
    describe: knownBy,
    isDashed: ({ type }) => type !== 'foreign-key',
    lines: [['neutral EXACT', 'a foreign key'], ['neutral SOUND_SET', 'known only from joins']],
  });
  const columns = table(answer.columns, ['Column', 'Type', 'Comment'], (row) => [
    impactLink(row, row.name),
    [row.signature, row.primary ? ', primary key' : row.notNull && ', not null'],
    row.comment,
  ], { empty: 'No column of this table is known.', first: 500 });
  return {
    look,
    details: () => selectedJoin(answer.relations),
    content: [
      html('h2', { class: 'subject' }, breakable(labelOf(centre)), ' ', html('span', { class: 'note' }, centre.comment),
        impactLink(centre, 'Show its impact')),
      content,
      html('div', { class: 'beside' },
        card(['Columns', count(answer.columns?.total)], columns), relationsCard(answer.relations)),
    ],
  };
}

/** @param {Relation[]} some */
function knownBy(some) {
  const joins = some.reduce((sum, relation) => sum + (relation.joins ?? 0), 0);
  const hasKey = some.some(({ type }) => type === 'foreign-key');
  return [hasKey && 'foreign key', joins > 0 && counted(joins, 'join')].filter(Boolean).join(', ');
}

/** @param {string} id A column's. */
function columnName(id) {
  return id.replace(/ @.*$/, '').replace(/^.*\./, '');
}

/**
 * One statement may make several joins, so a join goes by its columns.
 * @param {Relation} relation
 */
function keyOf({ fromColumn, toColumn }) {
  return `${fromColumn} = ${toColumn}`;
}

/** @param {Page<Relation>} page */
function relationsCard(page) {
  /** @type {(id: string, column: string) => HTMLElement} */
  const end = (id, column) =>
    html('div', {}, tableLink(id), html('wbr'), '.', impactLink({ id: column }, columnName(column)));
  /** @param {Relation} row */
  const cells = (row) => [
    end(row.from, row.fromColumn),
    end(row.to, row.toColumn),
    [
      html('div', { class: 'note' }, knownBy([row])),
      row.type === 'foreign-key' && html('div', {}, place(row)),
      row.statement && selectLink(keyOf(row), labelOf({ id: row.statement })),
    ],
  ];
  const empty = 'No foreign key is declared, and no statement joins two tables.';
  return card(['Relations', count(page.total)], table(page, ['From', 'To', 'Evidence'], cells, { empty }));
}

/**
 * The answer has the statement of a join, but not its line: the first that compares its columns is marked.
 * @param {Page<Relation>} page
 * @returns {Details | undefined}
 */
function selectedJoin({ rows }) {
  const row = rows.find((one) => keyOf(one) === currentRoute().params.select);
  if (!row?.statement) return undefined;
  const names = [row.fromColumn, row.toColumn].map((id) => columnName(id).toLowerCase());
  const isJoin = (/** @type {string} */ line) => {
    const words = line.toLowerCase().split(/[^\p{L}\p{N}_]+/u);
    return line.includes('=') && names.every((name) => words.includes(name));
  };
  const statement = { ...row, id: row.statement };
  return { title: breakable(labelOf(statement)), source: () => sourceOf(statement, isJoin) };
}
