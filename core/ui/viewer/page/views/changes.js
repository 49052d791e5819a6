// What the working tree's changes reach, and what does not fit the schema.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, labelOf } from '../names.js';
import { change } from '../route.js';
import { card, failure, impactLink, note, place, searchBox, table, tags, total } from '../widgets.js';

/** @import { Finding, Layers, Page, Row, Tools } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/**
 * Either half can fail by itself: a project without Git still has a schema.
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function changes({ params: { base, ddl }, ask }) {
  const [changed, checked] = await Promise.all([
    ask('changed_impact', { base, ...EVERYTHING }).then(reach).catch(failure),
    ask('schema_check', { ...(ddl ? { ddl } : { base }), ...EVERYTHING }).then(breakage).catch(failure),
  ]);
  return {
    content: [
      html('div', { class: 'toolbar' }, html('h1', {}, 'My changes'), searchBox('Base: HEAD, or a branch', base, (text) => ({ base: text }))),
      html('div', { class: 'beside' },
        card('What the saved changes reach', changed),
        card(ddl ? 'What this migration would break' : 'What does not fit the schema', migrationBox(ddl), checked)),
    ],
  };
}

/** @param {Tools['changed_impact']} answer */
function reach(answer) {
  const { base, changed, unread } = answer;
  if (!changed.total && !unread.total) return note(`Nothing has changed since ${base.slice(0, 10)}. Save an edit and it shows here.`);
  return [
    ...rowList('Changed', changed),
    ...(unread.total ? [html('h3', {}, 'Changed, but read by no lane', total(unread)), table(unread, ['File', 'Why'], (row) => [row.file, row.reason], '')] : []),
    ...layerLists(answer, ['screens', 'endpoints', 'around', 'entries', 'tests', 'statements', 'tables', 'columns']),
  ];
}

/** @param {Tools['schema_check']} answer */
function breakage(answer) {
  const { breaks, review, unsure } = answer;
  return [
    verdictOf(answer),
    ...findingList('Breaks', breaks), ...findingList('To review', review),
    ...layerLists(answer, ['around', 'endpoints', 'entries', 'screens']),
    ...findingList('Could not tell', unsure),
  ];
}

/** @param {Tools['schema_check']} answer */
function verdictOf({ verdict, checked, breaks, unsure }) {
  const statements = counted(checked, 'statement');
  if (breaks.total) return html('p', { class: 'verdict bad' }, `${counted(breaks.total, 'break')} in ${statements}.`);
  if (verdict === 'incomplete') return html('p', { class: 'verdict unsure' }, `Incomplete: ${counted(unsure.total, 'place')} could not be judged.`);
  return html('p', { class: 'verdict good' }, `Nothing breaks in ${statements}.`);
}

/**
 * @param {Layers} answer
 * @param {(keyof Layers)[]} names
 */
function layerLists(answer, names) {
  return names.flatMap((name) => rowList(name[0].toUpperCase() + name.slice(1), answer[name]));
}

/**
 * @param {string} title
 * @param {Page<Row> | undefined} page
 */
function rowList(title, page) {
  if (!page?.total) return [];
  return [html('h3', {}, title, total(page)), table(page, [], (row) => [
    row.change === 'removed' ? labelOf(row) : impactLink(row),
    [...tags(row), ...tags({ access: [row.change ?? '', row.provisional ? 'provisional' : ''] })],
    row.change !== 'removed' && place(row),
  ], '')];
}

/**
 * @param {string} title
 * @param {Page<Finding> | undefined} page
 */
function findingList(title, page) {
  if (!page?.total) return [];
  return [html('h3', {}, title, total(page)), table(page, [], (finding) => [
    [(finding.statement ?? finding.symbol) && impactLink({ id: finding.statement ?? finding.symbol ?? '' }), html('div', {}, place(finding))],
    [finding.cause, html('div', { class: 'note' }, finding.nearest ? `Nearest: ${finding.nearest}` : finding.doubt)],
  ], '')];
}

/** @param {string | undefined} ddl */
function migrationBox(ddl) {
  const text = html('textarea', { rows: 4, spellcheck: 'false', 'aria-label': 'A migration to try', placeholder: 'ALTER TABLE … DROP COLUMN …' }, ddl);
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    change({ ddl: text.value.trim() });
  };
  return html('form', { class: 'migration', submit }, text,
    html('button', { 'data-key': 'try' }, 'Try this migration'), html('span', { class: 'note' }, 'It is applied to a copy of the schema, never to a database.'));
}
