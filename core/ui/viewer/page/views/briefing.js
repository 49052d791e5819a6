// What an agent is told at the start of a session.

import { briefText, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, place } from '../links.js';
import { href } from '../route.js';
import { breakable, prose } from '../text.js';
import { card, copyButton, count, note, table } from '../widgets.js';
import { scopeList } from './overview.js';

/** @import { Scene, Stage } from '../view.js' */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function briefing({ ask }) {
  const { scope, coverage, layers, groups, entryPoints } = await ask('session_briefing', EVERYTHING);
  // It is asked for at the click, since it says that it is current.
  const copy = copyButton('Copy for an agent', () => briefText('session_briefing'));
  const layerTable = table(layers, ['Layer', 'Files', 'Mostly in'],
    ({ layer, files, folders = [] }) => [layer, files, folders.map((folder) => html('div', {}, breakable(folder)))],
    { empty: 'No file was indexed.' });
  const moduleTable = table(groups, ['Folder', 'Files', 'Endpoints', 'Screens'],
    ({ name, files, endpoints, screens }) => [moduleLink(name), files, endpoints, screens],
    { empty: 'No file was indexed.' });
  const entryTable = table(entryPoints, ['Route, screen or job', 'Declared in'],
    (row) => [impactLink(row), place(row)],
    { empty: 'No route, screen or job was found. Search for a name above.' });
  return {
    content: html('div', { class: 'beside' },
      html('div', {},
        card(['Briefing', copy], scopeList(scope),
          note(`${coverage.parsed} of ${coverage.files} files were parsed whole. `, prose(coverage.caveats))),
        card(['Layers', count(layers.total)], layerTable),
        card(['Modules', count(groups.total)], moduleTable)),
      card(['Entry points', count(entryPoints.total)], entryTable)),
  };
}

/** @param {string} group */
function moduleLink(group) {
  return html('a', { href: href('code', { part: 'modules', group }) }, breakable(group));
}
