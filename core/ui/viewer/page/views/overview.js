// How much of the project is wired from end to end, and what is missing.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { describeLimit, gapSites } from '../gaps.js';
import { impactLink, place } from '../links.js';
import { counted, kindOf } from '../names.js';
import { href } from '../route.js';
import { prose } from '../text.js';
import { card, count, deferred, disclosure, note, table, toolbar } from '../widgets.js';

/** @import { Portion, Scope } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

const UNWIRED = 'Screens and endpoints that reach no table, and tables that nothing reaches';

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function overview({ ask }) {
  const { scope, wired, gaps, notes, diagnostics } = await ask('overview', EVERYTHING);
  const sites = Map.groupBy(await gapSites(), (site) => site.gap);
  const gapList = html('ul', { class: 'gaps' }, gaps.rows.map((gap, i) => describeLimit(gap, sites.get(i))));
  return {
    content: [
      toolbar('Overview', chain(scope)),
      html('div', { class: 'meters' },
        meter('screens reach an endpoint', wired.screensToEndpoints),
        meter('screens reach a table', wired.screensToTables),
        meter('endpoints reach a table', wired.endpointsToTables),
        meter('tables are reached', wired.tablesReached)),
      html('div', { class: 'beside' },
        card(['Gaps', count(gaps.total)], gaps.total ? gapList : note('No gap is known.')),
        html('div', {},
          card('What was read', scopeList(scope), notes.rows.map((text) => note(prose(text)))),
          card('Not wired', disclosure('unwired', UNWIRED, () => deferred(unwired))),
          diagnostics.total > 0 && card(['Files with problems', count(diagnostics.total)],
            table(diagnostics, ['File', 'Problem'], (row) => [place(row), row.message])))),
    ],
  };
}

/** @param {Scope} scope */
function chain({ counts }) {
  return html('span', { class: 'chain' }, ['screen', 'endpoint', 'statement', 'table', 'column'].map((kind) =>
    html('a', { href: href('impact', { kind }) }, counted(counts[kind] ?? 0, kind))));
}

/**
 * @param {string} label
 * @param {Portion} portion
 */
function meter(label, portion) {
  return html('label', { class: 'card meter' },
    html('span', {}, html('b', {}, portion.total ? portion.count : '–'), portion.total > 0 && ` of ${portion.total}`),
    html('progress', { value: portion.count, max: portion.total || 1 }),
    html('span', { class: 'note' }, label));
}

/** @param {Scope} scope */
export function scopeList({ lanes, leftOut = {}, unread = {}, unreadLibraries = [] }) {
  const unseen = [
    ...Object.entries(unread).map(([language, files]) => `No lane reads ${counted(files, `${language} file`)}`),
    ...unreadLibraries.map((library) => `No lane reads ${library}`),
    ...Object.entries(leftOut).map(([reason, paths]) => `Left out: ${reason} (${paths})`),
  ];
  return html('ul', { class: 'plain' },
    Object.entries(lanes).map(([lane, files]) => html('li', {}, html('b', {}, lane), ` ${counted(files, 'file')}`)),
    unseen.map((text) => html('li', { class: 'note' }, text)));
}

async function unwired() {
  const { answer } = await call('overview', { list: 'unwired', ...EVERYTHING });
  return table(answer.unwired, ['Kind', 'Name', 'Declared in'], (row) => [kindOf(row.id), impactLink(row), place(row)],
    { empty: 'Everything is wired from end to end.' });
}
