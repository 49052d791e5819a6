// Tables and their relations, coupling through columns, and transactions.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, labelOf } from '../names.js';
import { neighbourhood } from '../picture/neighbourhood.js';
import { change, currentRoute, href, hrefWith } from '../route.js';
import { sourceOf } from '../source.js';
import { card, impactLink, note, place, searchBox, switcher, table, tags, total } from '../widgets.js';

/** @import { Page, Relation } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function data(stage) {
  const { part = 'relations', query } = stage.params;
  const scene = await (part === 'coupling' ? coupling : part === 'transactions' ? transactions : stage.params.table ? oneTable : allTables)(stage);
  const toolbar = html('div', { class: 'toolbar' },
    html('h1', {}, 'Data'),
    switcher('Part', ['Relations', 'Coupling', 'Transactions'].map((title) => [title, href('data', { part: title.toLowerCase() }), title.toLowerCase() === part])),
    part === 'transactions' && searchBox('Filter by method or table', query, (text) => hrefWith({ query: text })));
  return { ...scene, content: html('div', {}, toolbar, scene.content) };
}

/** @param {string} id */
function tableLink(id) {
  return html('a', { href: href('data', { table: id }) }, labelOf({ id }));
}

/** @param {Page<Relation>} relations */
function relationsCard(relations) {
  const end = (/** @type {string} */ id, /** @type {string} */ column) => [tableLink(id), '.', impactLink({ id: column }, column.replace(/^.*\.| @.*$/g, ''))];
  return card(['Relations', total(relations)], table(relations, ['From', 'To', 'Known by', 'Evidence'], (row) => [
    end(row.from, row.fromColumn), end(row.to, row.toColumn),
    [row.type === 'foreign-key' && 'foreign key', row.joins && counted(row.joins, 'join')].filter(Boolean).join(', '),
    [row.type === 'foreign-key' && html('div', {}, place(row)), row.statement && statementLink(row.statement)],
  ], 'No foreign key is declared, and no statement joins two tables.'));
}

/** @param {string} id */
function statementLink(id) {
  return html('a', { class: 'place', href: hrefWith({ select: id, at: '', of: '' }), title: id }, labelOf({ id }));
}

/** @param {Page<Relation>} relations */
function selectedJoin(relations) {
  const { select } = currentRoute().params;
  const row = relations.rows.find(({ statement }) => statement && statement === select);
  return row && { title: labelOf({ id: select }), source: () => sourceOf({ ...row, id: select }) };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function allTables({ ask }) {
  const { tables, relations } = await ask('erd', EVERYTHING);
  return {
    content: html('div', { class: 'beside lopsided' },
      card(['Tables', total(tables)], table(tables, ['Table', 'Columns', 'Relations'],
        (row) => [[tableLink(row.id), html('div', { class: 'note' }, row.comment)], row.columns, row.relations], 'No table was found.')),
      relationsCard(relations)),
    details: () => selectedJoin(relations),
  };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function oneTable({ params, ask }) {
  const { tables, relations, columns } = await ask('erd', { table: params.table, ...EVERYTHING });
  const [{ id }] = tables.rows;
  const { canvas, draw } = neighbourhood(id, ['Refer to it', 'Table', 'It refers to'],
    relations.rows.map(({ from, to, type }) => ({ from, to, grade: type === 'foreign-key' ? 'EXACT' : 'SOUND_SET' })),
    (other) => labelOf({ id: other }), (other) => change({ table: other }));
  return {
    look: draw,
    details: () => selectedJoin(relations),
    content: [
      canvas,
      note('A solid line is a foreign key; a dashed one is known only from joins. ', html('a', { href: href('impact', { target: id }) }, 'Show this table’s impact')),
      html('div', { class: 'beside' },
        card(['Columns', total(columns)], table(columns, ['Column', 'Type', 'Comment'], (row) => [
          impactLink(row, row.name),
          [row.signature, row.primary ? ', primary key' : row.notNull && ', not null'], row.comment,
        ], 'No column of this table is known.')),
        relationsCard(relations)),
    ],
  };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function coupling({ ask }) {
  const { pairs } = await ask('coupling', { ...EVERYTHING, limit: 2000 });
  const shared = (/** @type {Record<string, number>} */ tables) => html('div', { class: 'chips' },
    Object.entries(tables).map(([name, count]) => html('span', {}, tableLink(`table:${name.replace(/^table:/, '')}`), html('span', { class: 'count' }, count))));
  return {
    content: card(['Endpoint groups where one writes columns that the other reads', total(pairs)],
      table(pairs, ['Writer', 'Reader', 'Columns', 'In these tables', 'Grade'],
        (pair) => [pair.writer, pair.reader, pair.count, shared(pair.tables), tags(pair)], 'No group of endpoints reads what another writes.')),
  };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function transactions({ params: { query }, ask }) {
  const { methods } = await ask('transactions', { query, ...EVERYTHING });
  return {
    content: card(['Transactional methods', total(methods)], table(methods, ['Method', 'Tables written', 'Tables that it can touch', 'Declared in'], (method) => [
      impactLink(method), method.written,
      html('div', { class: 'chips' }, method.tables.map(({ id, access }) => html('span', {}, tableLink(id), ' ', tags({ access })))),
      place(method),
    ], query ? 'No transactional method fits. Clear the filter.' : 'No method is marked as transactional.')),
  };
}
