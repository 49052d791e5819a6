// The picture of what lies above and below a target.

import { call, EVERYTHING } from '../api.js';
import { fill, html, svg } from '../dom.js';
import { counted, kindOf, labelOf } from '../names.js';
import { Picture } from '../picture/picture.js';
import { saveAsSVG } from '../picture/save.js';
import { change, currentRoute, href, hrefWith } from '../route.js';
import { note, switcher } from '../widgets.js';
import { arrange, rowsOf } from './layers.js';
import { linkDetails, nodeDetails } from './selection.js';
import { targets } from './targets.js';

/** @import { Walk } from '../answers.js' */
/** @import { Bundle } from '../picture/fold.js' */
/** @import { Scene, Stage } from '../view.js' */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function impact(stage) {
  const { target, mode, code } = stage.params;
  if (!target) return targets(stage);
  const question = { target, mode, links: true, ...EVERYTHING };
  const walks = [await stage.ask('impact', question)];
  const { id } = walks[0].target;
  if (kindOf(id) !== 'table' && kindOf(id) !== 'column') walks.push(await stage.ask('flow', question));

  const onlyCode = !walks.some((walk) => walk.bridges?.total);
  const withCode = code ? code === 'shown' : onlyCode;
  const arranged = arrange(walks, withCode);
  const rows = rowsOf(walks);
  const canvas = html('div', { class: 'canvas' });
  /** @type {Picture | undefined} */
  let picture;
  /** @type {string | undefined} */
  let drawnOpen;

  const selectedBundle = () => picture?.bundles.find((bundle) => keyOf(bundle) === currentRoute().params.link);
  return {
    content: [
      heading(walks, withCode, () => picture && saveAsSVG(picture.element, labelOf(walks[0].target))),
      !arranged.links.length && note('Nothing that Cascade can see leads to this or follows from it. Check the limits above, or try a lower floor.'),
      legend(), canvas,
    ],
    look() {
      const { open, select } = currentRoute().params;
      if (!picture || open !== drawnOpen) {
        drawnOpen = open;
        picture = new Picture({
          ...arranged, label: `Impact of ${id}`,
          chooseItem: (item) => change({ select: item.id, link: '', at: '' }),
          chooseBundle: (bundle) => change({ link: keyOf(bundle), select: '', at: '' }),
        }, canvas.clientWidth);
        fill(canvas, picture.element);
        if (!open) canvas.scrollLeft += (canvas.querySelector('.focus')?.getBoundingClientRect().x ?? 0) - canvas.clientWidth / 2;
      }
      const bundle = selectedBundle();
      picture.light(bundle ? [bundle.from.key, bundle.to.key] : [select], bundle?.connections.map(({ from, to }) => new Set([from, to])) ?? []);
      if (rows.has(select) && select !== id) void lightPaths(picture, select, id);
    },
    details() {
      const row = rows.get(currentRoute().params.select);
      const bundle = selectedBundle();
      if (row) return nodeDetails(row, id, rows, arranged.links);
      const inBundle = new Set(bundle?.connections.map(({ from, to }) => `${from}\n${to}`));
      return bundle && linkDetails(bundle, id, rows, arranged.links.filter(({ from, to }) => inBundle.has(`${from}\n${to}`)));
    },
  };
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
 */
async function lightPaths(picture, node, target) {
  const question = { target: node, mode: currentRoute().params.mode, ...EVERYTHING };
  const responses = await Promise.all([call('impact', question), call('flow', question)]).catch(() => []); // the dock shows the cause
  if (currentRoute().params.select !== node) return;
  picture.light([node], responses.map(({ answer }) => new Set([...rowsOf([answer]).keys(), target])));
  picture.element.querySelector('.chosen')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * @param {Walk[]} walks
 * @param {boolean} withCode
 * @param {() => void} save
 */
function heading(walks, withCode, save) {
  const [{ target, mode }] = walks;
  const adds = (/** @type {string} */ floor) => walks.reduce((sum, walk) => sum + (walk.lowerFloorAdds?.[floor] ?? 0), 0);
  const fresh = { select: '', link: '', open: '', at: '' };
  const omitted = walks.reduce((sum, walk) => sum + ((withCode ? walk.links : walk.bridges)?.omitted ?? 0), 0);
  const around = new Map(walks.flatMap((walk) => walk.around?.rows ?? []).map((row) => [row.id, row]));
  const aroundText = [...around.values()].map((row) => `${labelOf(row)} (${counted(row.endpoints ?? 0, 'endpoint')})`);
  return html('div', {},
    html('div', { class: 'toolbar' },
      html('h1', {}, html('a', { href: href('impact', { kind: kindOf(target.id) }) }, target.kind), ' ', labelOf(target),
        html('small', {}, [target.signature, target.comment].filter(Boolean).join(' · '))),
      switcher('Weakest grade', ['strict', 'conservative', 'heuristic'].map((floor) =>
        [adds(floor) ? `${floor} +${adds(floor)}` : floor, hrefWith({ ...fresh, mode: floor }), floor === mode])),
      switcher('Code', [['layers', hrefWith({ ...fresh, code: 'hidden' }), !withCode], ['all code', hrefWith({ ...fresh, code: 'shown' }), withCode]]),
      html('button', { click: () => change({ open: '' }) }, 'Fold again'),
      html('button', { click: save }, 'Save as SVG')),
    around.size > 0 && note(`Filters and aspects, whose endpoints are not drawn: ${aroundText.join(', ')}.`),
    omitted > 0 && note(`${counted(omitted, 'link')} had no room in the answer and ${omitted === 1 ? 'is' : 'are'} not drawn. Pick a narrower target or a stricter floor.`));
}

function legend() {
  const entries = [
    ['write EXACT', 'writes or deletes'], ['read EXACT', 'reads'],
    ['neutral EXACT', 'exact'], ['neutral SOUND_SET', 'one of a sound set'], ['neutral HEURISTIC', 'a guess'],
  ];
  return html('div', { class: 'legend' },
    entries.map(([style, meaning]) => html('span', {},
      svg('svg', { class: `link ${style}`, width: 28, height: 8, 'aria-hidden': 'true' }, svg('path', { class: 'line', d: 'M1 4H27' })), meaning)),
    html('span', {}, 'Choose a box for its paths and source, a line for why it exists. Arrow keys move between boxes.'));
}
