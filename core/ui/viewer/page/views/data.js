// Tables and their relations, coupling through columns, and transactions.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, place } from '../links.js';
import { href, hrefWith, NO_LOOKS } from '../route.js';
import { card, count, searchBox, switcher, table, tags, toolbar } from '../widgets.js';
import { relations, tableLink } from './relations.js';

/** @import { Tools } from '../answers.js' */
/** @import { Scene, Stage, View } from '../view.js' */

/** @type {Map<string, [title: string, view: View]>} */
const PARTS = new Map([
  ['relations', ['Relations', relations]],
  ['coupling', ['Coupling', coupling]],
  ['transactions', ['Transactions', transactions]],
]);

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function data(stage) {
  const show = PARTS.get(stage.params.part)?.[1] ?? relations;
  const scene = await show(stage);
  const parts = [...PARTS].map(([part, [text, view]]) =>
    ({ text, url: href('data', { part }), current: view === show }));
  const filter = show === transactions
    && searchBox('Filter by method or table', stage.params.query, (query) => hrefWith({ ...NO_LOOKS, query }));
  return { ...scene, content: html('div', {}, toolbar('Data', filter, switcher('Part', parts)), scene.content) };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function coupling({ ask }) {
  const { pairs } = await ask('coupling', { ...EVERYTHING, limit: 2000 });
  /** @type {(shared: [table: string, columns: number]) => HTMLElement} */
  const chip = ([name, columns]) => html('span', {}, tableLink(`table:${name.replace(/^table:/, '')}`), count(columns));
  /** @param {Tools['coupling']['pairs']['rows'][number]} pair */
  const cells = (pair) => [
    pair.writer, pair.reader, [pair.count, tags(pair)],
    html('div', { class: 'chips' }, Object.entries(pair.tables).map(chip)),
  ];
  return {
    content: card(['Endpoint groups where one writes columns that the other reads', count(pairs.total)],
      table(pairs, ['Writer', 'Reader', 'Columns', 'In these tables'], cells,
        { empty: 'No group of endpoints reads what another writes.' })),
  };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function transactions({ params: { query }, ask }) {
  const { methods } = await ask('transactions', { query, ...EVERYTHING });
  /** @param {Tools['transactions']['methods']['rows'][number]} method */
  const cells = (method) => [
    [impactLink(method), html('div', {}, place(method))],
    method.written,
    html('div', { class: 'chips' }, method.tables.map((row) => html('span', {}, tableLink(row.id), tags(row)))),
  ];
  const empty = query ? 'No transactional method fits. Clear the filter.' : 'No method is marked as transactional.';
  return {
    content: card(['Transactional methods', count(methods.total)],
      table(methods, ['Method', 'Tables written', 'Tables that it can touch'], cells, { empty })),
  };
}
