// The picture of what lies above and below a target.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, kindOf, labelOf } from '../names.js';
import { Canvas } from '../picture/canvas.js';
import { GRADE_MARKS, legend } from '../picture/legend.js';
import { saveAsSVG } from '../picture/save.js';
import { change, currentRoute, hrefWith } from '../route.js';
import { note, switcher } from '../widgets.js';
import { heading, UNCHOSEN } from './heading.js';
import { arrange, rowsOf } from './layers.js';
import { lineage } from './lineage.js';
import { listOf } from './list.js';
import { linkDetails, nodeDetails } from './selection.js';
import { targets } from './targets.js';
import { usages } from './usages.js';

/** @import { Layers, Row, Walk } from '../answers.js' */
/** @import { Bundle } from '../picture/fold.js' */
/** @import { Picture } from '../picture/picture.js' */
/** @import { Scene, Stage } from '../view.js' */

/** @type {[keyof Layers, string][]} */
const LISTS = [
  ['screens', 'Screens'], ['endpoints', 'Endpoints'], ['around', 'Filters and aspects'], ['entries', 'Schedules and listeners'],
  ['tests', 'Tests'], ['statements', 'Statements'], ['tables', 'Tables'], ['columns', 'Columns'], ['symbols', 'Code'],
];

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export function impact(stage) {
  const { target, part } = stage.params;
  return (!target ? targets : part === 'lineage' ? lineage : part === 'usages' ? usages : reach)(stage);
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function reach({ params: { target, mode, code }, ask }) {
  const question = { target, mode, links: true, ...EVERYTHING };
  const walks = [await ask('impact', question)];
  const { id } = walks[0].target;
  if (kindOf(id) !== 'table' && kindOf(id) !== 'column') walks.push(await ask('flow', question));

  const withCode = code ? code === 'shown' : !walks.some((walk) => walk.bridges?.total);
  const arranged = arrange(walks, withCode);
  const lists = LISTS.map(([name, title]) => ({ title, rows: distinct(walks.flatMap((walk) => walk[name]?.rows ?? [])) }));
  const rows = new Map([...lists.flatMap((list) => list.rows).map((row) => /** @type {const} */ ([row.id, row])), ...rowsOf(walks)]);
  const below = new Set(walks[1] ? rowsOf([walks[1]]).keys() : []);
  const canvas = new Canvas({
    ...arranged, label: `Impact of ${id}`,
    chooseItem: (item) => change({ select: item.id, link: '', at: '', of: '' }),
    chooseBundle: (bundle) => change({ link: keyOf(bundle), select: '', at: '', of: '' }),
  });
  const marks = legend([['write EXACT', 'writes or deletes'], ['read EXACT', 'reads'], ...GRADE_MARKS],
    'Choose a box for its path and source, a line for why it exists. Arrow keys move between boxes.');
  const save = () => saveAsSVG(canvas.draw().element, marks, labelOf(walks[0].target));
  const selectedBundle = () => canvas.picture?.bundles.find((bundle) => keyOf(bundle) === currentRoute().params.link);
  /** @type {{picture?: Picture, selection?: string}} */
  let lit = {};

  return {
    content: [
      toolbar(walks, withCode, save),
      !arranged.links.length && note('Nothing that Cascade can see leads to this or follows from it. Check the limits above, or try a lower floor.'),
      marks,
      html('div', { class: 'listed' },
        listOf(lists.map((list) => [list.title, list.rows.map((row) => ({ ...row, label: labelOf(row) }))])), canvas.element),
    ],
    look() {
      const { select, link } = currentRoute().params;
      const picture = canvas.draw();
      const selection = JSON.stringify([select, link]);
      if (lit.picture === picture && lit.selection === selection) return;
      const isNewChoice = lit.selection !== selection;
      lit = { picture, selection };
      const bundle = selectedBundle();
      picture.light(bundle ? [bundle.from.key, bundle.to.key] : [select], bundle?.connections.map(({ from, to }) => new Set([from, to])) ?? []);
      if (rows.has(select) && select !== id) void lightPaths(picture, select, id, isNewChoice);
    },
    details() {
      const row = rows.get(currentRoute().params.select);
      const bundle = selectedBundle();
      if (row) return nodeDetails(row, { target: id, isBelow: below.has(row.id) }, rows, arranged.links);
      const inBundle = new Set(bundle?.connections.map(({ from, to }) => `${from}\n${to}`));
      return bundle && linkDetails(bundle, id, rows, arranged.links.filter(({ from, to }) => inBundle.has(`${from}\n${to}`)));
    },
  };
}

/** @param {Row[]} rows */
function distinct(rows) {
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}

/** @param {Bundle} bundle */
function keyOf({ from, to }) {
  return `${from.key}\n${to.key}`;
}

/**
 * Lights what the tools say lies above and below a node. Following the drawn links
 * instead would invent paths through code that several callers share.
 * @param {Picture} picture
 * @param {string} node
 * @param {string} target
 * @param {boolean} reveal Whether to bring its box into sight.
 */
async function lightPaths(picture, node, target, reveal) {
  const question = { target: node, mode: currentRoute().params.mode, ...EVERYTHING };
  const responses = await Promise.all([call('impact', question), call('flow', question)]).catch(() => []); // the dock shows the cause
  if (currentRoute().params.select !== node) return;
  picture.light([node], responses.map(({ answer }) => new Set([...rowsOf([answer]).keys(), target])));
  if (reveal) picture.element.querySelector('.chosen')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * @param {Walk[]} walks
 * @param {boolean} withCode
 * @param {() => void} save
 */
function toolbar(walks, withCode, save) {
  const adds = (/** @type {string} */ floor) => walks.reduce((sum, walk) => sum + (walk.lowerFloorAdds?.[floor] ?? 0), 0);
  const omitted = walks.reduce((sum, walk) => sum + ((withCode ? walk.links : walk.bridges)?.omitted ?? 0), 0);
  const aroundText = distinct(walks.flatMap((walk) => walk.around?.rows ?? [])).map((row) => `${labelOf(row)} (${counted(row.endpoints ?? 0, 'endpoint')})`);
  return html('div', {},
    heading(walks[0].target, adds,
      switcher('Code', [['layers', hrefWith({ ...UNCHOSEN, code: 'hidden' }), !withCode], ['all code', hrefWith({ ...UNCHOSEN, code: 'shown' }), withCode]]),
      html('button', { click: () => change({ open: '' }) }, 'Fold all'),
      html('button', { click: save }, 'Save as SVG')),
    aroundText.length > 0 && note(`Filters and aspects, whose endpoints are not drawn: ${aroundText.join(', ')}.`),
    omitted > 0 && note(`${counted(omitted, 'link')} had no room in the answer and ${omitted === 1 ? 'is' : 'are'} not drawn. Pick a narrower target or a stricter floor.`));
}
