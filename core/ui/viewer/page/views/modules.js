// How folders depend on each other, with the evidence.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { neighbourhood } from '../picture/neighbourhood.js';
import { change, hrefWith } from '../route.js';
import { card, note, place, table, total } from '../widgets.js';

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
  const { depth, groups, dependencies, unresolved, external } = await ask('architecture', { depth: clamped(params.depth), ...EVERYTHING });
  const group = groups.rows.some(({ name }) => name === params.group) ? params.group : undefined;
  const groupLink = (/** @type {string} */ name) => html('a', { href: hrefWith({ group: name, open: '' }), 'aria-current': name === group && 'true' }, name);
  const ofGroup = (/** @type {Page<Dependency>} */ page) => {
    const rows = page.rows.filter(({ from, to }) => !group || from === group || to === group);
    return { rows, total: rows.length, omitted: page.omitted };
  };
  const list = (/** @type {string} */ title, /** @type {Page<Dependency>} */ page, /** @type {string} */ empty) =>
    card([title, total(page)], table(page, ['From', 'To', 'By', 'Count', 'Evidence'],
      ({ from, to, type, count, examples }) => [from, to, type, count, examples.map((site) => html('div', {}, place(site)))], empty));
  const picture = group && neighbourhood(group, ['Used by', 'Module', 'Uses'],
    dependencies.rows.map(({ from, to }) => ({ from, to, grade: 'EXACT' })), (name) => name, (name) => change({ group: name, open: '' }));

  return {
    look: picture ? picture.draw : undefined,
    content: [
      html('div', { class: 'toolbar' },
        html('label', {}, 'Depth ', html('input', {
          type: 'number', min: 1, max: DEEPEST, value: depth, 'data-key': 'depth', change: (event) => change({ depth: event.target.value, group: '' }),
        })),
        group ? html('a', { href: hrefWith({ group: '' }) }, 'Show all modules') : note('Choose a module to see its neighbours.')),
      picture && picture.canvas,
      html('div', { class: 'beside lopsided' },
        card(['Modules', total(groups)], table(groups, ['Folder', 'Files'], (row) => [groupLink(row.name), row.files], 'No file was indexed.')),
        html('div', {},
          list('Connections', ofGroup(dependencies), 'No module uses another at this depth. Raise the depth.'),
          list('Unresolved', ofGroup(unresolved), 'Everything was resolved.'),
          list('Libraries', ofGroup(external), 'No library is imported.'))),
    ],
  };
}
