// How folders depend on each other, with the evidence.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { place } from '../links.js';
import { counted } from '../names.js';
import { change, hrefWith, NO_LOOKS } from '../route.js';
import { breakable } from '../text.js';
import { card, count, note, pageOf, table } from '../widgets.js';
import { neighbourhood } from './neighbourhood.js';

/** @import { Dependency, Page } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

const DEEPEST = 32;

/**
 * Zero leaves the choice to the tool.
 * @param {string | undefined} depth
 */
function clamped(depth) {
  return Math.min(DEEPEST, Math.max(0, Math.trunc(Number(depth)) || 0));
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function modules({ params, ask }) {
  const answer = await ask('architecture', { depth: clamped(params.depth), ...EVERYTHING });
  const { groups, dependencies } = answer;
  const group = groups.rows.some(({ name }) => name === params.group) ? params.group : undefined;
  const groupLink = (/** @type {string} */ name) => html('a', {
    href: hrefWith({ ...NO_LOOKS, group: name }), 'aria-current': name === group && 'true',
  }, breakable(name));
  const picture = group === undefined ? undefined : neighbourhood({
    centre: group,
    titles: ['Used by', 'Module', 'Uses'],
    relations: dependencies.rows,
    labelOf: (name) => name,
    leadsTo: (name) => ({ group: name }),
    describe: (some) => counted(some.reduce((sum, dependency) => sum + dependency.count, 0), 'use'),
  });
  const depth = html('input', {
    type: 'number', min: 1, max: DEEPEST, value: answer.depth, 'data-key': 'depth',
    change: (event) => change({ ...NO_LOOKS, depth: event.target.value, group: '' }),
  });
  const everything = html('a', { href: hrefWith({ ...NO_LOOKS, group: '' }) }, 'Show all modules');
  const groupTable = table(groups, ['Folder', 'Files'], ({ name, files }) => [groupLink(name), files],
    { empty: 'No file was indexed.' });

  return {
    look: picture?.look,
    content: [
      html('div', { class: 'toolbar' }, html('label', {}, 'Depth of folders ', depth),
        group ? everything : note('Choose a module to see its neighbours.')),
      picture?.content,
      html('div', { class: 'beside lopsided' },
        card(['Modules', count(groups.total)], groupTable),
        html('div', {},
          evidence('Connections', dependencies, group, 'No module uses another at this depth. Raise the depth.'),
          evidence('Unresolved', answer.unresolved, group, 'Everything was resolved.'),
          evidence('Libraries', answer.external, group, 'No library is imported.'))),
    ],
  };
}

/**
 * @param {string} title
 * @param {Page<Dependency>} all
 * @param {string | undefined} group Keeps the rows of one module.
 * @param {string} empty
 */
function evidence(title, all, group, empty) {
  const page = group ? pageOf(all.rows.filter(({ from, to }) => from === group || to === group)) : all;
  const cells = (/** @type {Dependency} */ row) =>
    [row.from, row.to, row.type, row.count, row.examples.map((site) => html('div', {}, place(site)))];
  return card([title, count(page.total)], table(page, ['From', 'To', 'By', 'Count', 'Evidence'], cells, { empty }));
}
