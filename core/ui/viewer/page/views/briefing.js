// What an agent is told at the start of a session.

import { briefText } from '../api.js';
import { html } from '../dom.js';
import { href } from '../route.js';
import { card, copyButton, impactLink, note, place, prose, table, total } from '../widgets.js';
import { scopeList } from './overview.js';

/** @import { Scene, Stage } from '../view.js' */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function briefing({ ask }) {
  const [answer, text] = await Promise.all([ask('session_briefing'), briefText('session_briefing')]);
  const { scope, coverage, workflow, groups, dependencies, entryPoints } = answer;
  const moduleLink = (/** @type {string} */ group) => html('a', { href: href('code', { part: 'modules', group }) }, group);
  return {
    content: html('div', { class: 'beside' },
      html('div', {},
        card(['Briefing', copyButton('Copy for an agent', () => text)],
          scopeList(scope), html('p', {}, prose(workflow)), note(`${coverage.parsed} of ${coverage.files} files were parsed whole. `, prose(coverage.caveats))),
        card(['Modules', total(groups)], table(groups, ['Folder', 'Files', 'Endpoints', 'Screens'],
          (group) => [moduleLink(group.name), group.files, group.endpoints, group.screens], 'No file was indexed.')),
        card(['Connections', total(dependencies)], table(dependencies, ['From', 'To', 'Uses'],
          ({ from, to, count }) => [moduleLink(from), moduleLink(to), count], 'No module uses another.'))),
      card(['Entry points', total(entryPoints)], table(entryPoints, ['Route, screen or job', 'Declared in'],
        (row) => [impactLink(row), place(row)], 'No route, screen or job was found. Search for a name above.'))),
  };
}
