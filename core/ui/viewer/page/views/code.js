// The structure index: briefing, modules, search and outlines.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { kindOf, labelOf } from '../names.js';
import { currentRoute, href, hrefWith } from '../route.js';
import { sourceOf } from '../source.js';
import { card, deferred, impactLink, note, place, switcher, table, tags, total } from '../widgets.js';
import { briefing } from './briefing.js';
import { modules } from './modules.js';

/** @import { Row } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function code(stage) {
  const { query, file, part } = stage.params;
  const show = file ? outline : query ? search : part === 'modules' ? modules : briefing;
  const scene = await show(stage);
  const toolbar = html('div', { class: 'toolbar' },
    html('h1', {}, 'Code'),
    switcher('Part', [['Briefing', href('code'), show === briefing], ['Modules', href('code', { part: 'modules' }), show === modules]]));
  return { ...scene, content: html('div', {}, toolbar, scene.content) };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function search({ params: { query }, ask }) {
  const { matches } = await ask('code_search', { query, ...EVERYTHING, limit: 500 });
  return {
    content: card(['Matches', total(matches)], table(matches, ['Name', 'Kind', 'Signature', 'Outline'],
      (row) => [isCode(row) ? sourceLink(row, labelOf(row)) : impactLink(row), row.kind, html('code', {}, row.signature), outlineLink(row)],
      'No name or path holds this. That is no proof that the code is absent: try a shorter part of the name.')),
    details: () => selectedSource(matches.rows),
  };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function outline({ params, ask }) {
  const { file, declarations } = await ask('file_outline', { file: params.file, ...EVERYTHING });
  return {
    content: card([file, total(declarations), ' ', place({ file, line: 1 })], table(declarations, ['Name', 'Kind', 'Signature', 'Line'],
      (row) => [['\u2003'.repeat(row.depth ?? 0), sourceLink(row, row.name)], row.kind, html('code', {}, row.signature), row.line],
      'This file declares nothing that the index holds. Its source is one click away, above.')),
    details: () => selectedSource(declarations.rows),
  };
}

/** @param {Row} row */
function isCode({ id }) {
  return kindOf(id) === 'symbol' || kindOf(id) === 'file';
}

/**
 * @param {Row} row
 * @param {string} text
 */
function sourceLink(row, text) {
  return html('a', { href: hrefWith({ select: row.id, at: '', of: '' }), title: row.id }, text);
}

/** @param {Row} row */
function outlineLink({ file }) {
  return file && html('a', { class: 'place', href: href('code', { file }), title: file }, file.replace(/^.*\//s, ''));
}

/** @param {Row[]} rows */
function selectedSource(rows) {
  const row = rows.find(({ id }) => id === currentRoute().params.select);
  return row && {
    title: [labelOf(row), impactLink(row, 'Show its impact')],
    source: () => sourceOf(row),
    content: kindOf(row.id) === 'symbol' && deferred(() => neighbours(row.id)),
  };
}

/** @param {string} id */
async function neighbours(id) {
  const { answer } = await call('code_trace', { symbol: id, depth: 1, ...EVERYTHING });
  const rows = new Map(answer.declarations.rows.map((row) => [row.id, row]));
  const link = (/** @type {string} */ other) => {
    const row = rows.get(other) ?? { id: other, name: '' };
    return kindOf(other) === 'symbol' ? html('a', { href: href('code', { file: row.file, select: other }) }, labelOf(row)) : impactLink(row);
  };
  return [['Callers', 'inbound'], ['Callees', 'outbound']].map(([title, direction]) => {
    const edges = answer.edges.rows.filter((edge) => edge.direction === direction);
    return [html('h3', {}, title, html('span', { class: 'count' }, edges.length)), edges.length
      ? html('ul', { class: 'plain' }, edges.map((edge) => html('li', {}, link(direction === 'inbound' ? edge.from : edge.to), ' ',
        tags({ grade: edge.grade === 'EXACT' ? '' : edge.grade }), place(edge, { keep: true }))))
      : note('None is known.')];
  });
}
