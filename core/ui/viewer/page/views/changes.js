// What the working tree's changes reach, and what does not fit the schema.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, labelOf } from '../names.js';
import { change, hrefWith } from '../route.js';
import { card, copyButton, failure, impactLink, note, place, searchBox, table, tags, total } from '../widgets.js';

/** @import { Finding, Layers, Limit, Page, Row, Tools, Verdict } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/** What has been typed into the migration box and not yet tried, by project. */
const drafts = new Map();

/**
 * Either half can fail by itself: a project without Git still has a schema.
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function changes({ params: { project, base, ddl }, ask, limitsOf }) {
  const changed = ask('changed_impact', { base, ...EVERYTHING });
  const [verdict, reached, checked] = await Promise.all([
    changed.then(judgement, () => undefined),
    changed.then(reach).catch(failure),
    ask('schema_check', { ddl, ...EVERYTHING }).then((answer) => breakage(answer, limitsOf('schema_check'))).catch(failure),
  ]);
  return {
    content: [
      html('div', { class: 'toolbar' }, html('h1', {}, 'My changes'), searchBox('Base: HEAD, or a branch', base, (text) => hrefWith({ base: text }))),
      verdict,
      html('div', { class: 'beside' },
        card('What the saved changes reach', reached),
        card(ddl ? 'What this migration would break' : 'What does not fit the schema, changed or not', migrationBox(project, ddl), checked)),
    ],
  };
}

/** @param {Tools['changed_impact']} answer */
function judgement(answer) {
  return html('section', { class: 'card', id: 'verdict' },
    verdictOf(answer, 'Safe: these changes break nothing.'), findings(answer),
    answer.testCommands?.map((command) => html('p', { class: 'command' }, html('code', {}, command), ' ', copyButton('Copy', () => command))));
}

/** @param {Tools['changed_impact']} answer */
function reach(answer) {
  const { base, changed, unread } = answer;
  if (!changed.total && !unread.total) return note(`Nothing has changed since ${base.slice(0, 10)}. Save an edit and it shows here.`);
  return [
    ...(unread.total ? [html('h3', {}, 'Changed, but not understood', total(unread)), table(unread, ['File', 'Why'], (row) => [row.file, row.reason], '')] : []),
    ...rowList('Changed', changed),
    ...layerLists(answer, ['screens', 'endpoints', 'around', 'entries', 'tests', 'statements', 'tables', 'columns']),
  ];
}

/**
 * @param {Tools['schema_check']} answer
 * @param {Limit[]} limits
 */
function breakage(answer, limits) {
  const unparsed = !answer.verdict && !answer.breaks.total && limits.find(({ kind }) => kind === 'unparsed-sql');
  return [
    unparsed
      ? html('p', { class: 'verdict unsure' }, `Incomplete: ${unparsed.message}`)
      : verdictOf(answer, `Nothing breaks in ${counted(answer.checked, 'statement')}.`),
    ...findings(answer), ...layerLists(answer, ['around', 'endpoints', 'entries', 'screens']),
  ];
}

/**
 * A check of the schema as it stands has no verdict, and gives no all-clear while it is unsure.
 * @param {Verdict} answer
 * @param {string} allClear
 */
function verdictOf({ verdict, breaks, unsure }, allClear) {
  if (breaks.total) return html('p', { class: 'verdict bad' }, `${counted(breaks.total, 'break')}.`);
  if (verdict ? verdict === 'safe' : !unsure.total) return html('p', { class: 'verdict good' }, allClear);
  return html('p', { class: 'verdict unsure' }, `Incomplete: ${counted(unsure.total, 'place')} could not be judged.`);
}

/** @param {Verdict} answer */
function findings({ breaks, unsure, review }) {
  return [...findingList('Breaks', breaks), ...findingList('Could not tell', unsure), ...findingList('To review', review)];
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

/**
 * @param {string | undefined} project
 * @param {string | undefined} ddl
 */
function migrationBox(project, ddl) {
  const text = html('textarea', {
    rows: 4, spellcheck: 'false', 'aria-label': 'A migration to try', placeholder: 'ALTER TABLE … DROP COLUMN …', 'data-key': 'migration',
    input: (event) => void drafts.set(project, event.target.value),
  }, drafts.get(project) ?? ddl);
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    drafts.delete(project);
    change({ ddl: text.value.trim() });
  };
  return html('form', { class: 'migration', submit }, text,
    html('button', { 'data-key': 'try' }, 'Try this migration'), html('span', { class: 'note' }, 'It is applied to a copy of the schema, never to a database.'));
}
