// How much of the project is wired from end to end, and what is missing.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, kindOf } from '../names.js';
import { href } from '../route.js';
import { describeLimit } from '../status.js';
import { card, deferred, impactLink, note, place, prose, table, total } from '../widgets.js';

/** @import { Limit, Place, Portion, Response, Scope, Tools } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function overview({ params, ask }) {
  const { scope, wired, gaps, notes, diagnostics } = await ask('overview', EVERYTHING);
  /** @type {Promise<Response<Tools['overview']>> | undefined} */
  let sites;
  const sitesOf = async (/** @type {number} */ gap) =>
    (await (sites ??= call('overview', { list: 'sites', ...EVERYTHING }))).answer.sites?.rows.filter((site) => site.gap === gap) ?? [];
  const describeGap = (/** @type {Limit} */ gap, /** @type {number} */ i) => html('li', {}, describeLimit(gap),
    (gap.count ?? 0) > (gap.examples?.length ?? 0) && everySite(gap, () => sitesOf(i), gap.kind === params.gap));
  return {
    content: [
      html('div', { class: 'toolbar' }, html('h1', {}, 'Overview'), chain(scope)),
      html('div', { class: 'meters' },
        meter('screens reach an endpoint', wired.screensToEndpoints), meter('screens reach a table', wired.screensToTables),
        meter('endpoints reach a table', wired.endpointsToTables), meter('tables are reached', wired.tablesReached)),
      html('div', { class: 'beside' },
        card(['Gaps', total(gaps)],
          gaps.total ? html('ul', { class: 'gaps' }, gaps.rows.map(describeGap)) : note('No gap is known.')),
        html('div', {},
          card('What was read', scopeList(scope), notes.rows.map((text) => note(prose(text)))),
          card('Not wired', unwired()),
          diagnostics.total > 0 && card(['Files with problems', total(diagnostics)],
            table(diagnostics, ['File', 'Problem'], (row) => [place(row), row.message], '')))),
    ],
  };
}

/**
 * @param {Limit} gap
 * @param {() => Promise<(Place & {what: string})[]>} sites
 * @param {boolean} open
 */
function everySite({ count = 0 }, sites, open) {
  const load = async () => {
    const rows = await sites();
    return table({ rows, total: rows.length && count, omitted: count - rows.length }, ['Place', 'What'],
      (site) => [place(site), html('code', {}, site.what)], 'These are no lines of source, so only the examples are known.');
  };
  const details = html('details', { open }, html('summary', {}, `All ${count}`));
  details.addEventListener('toggle', () => details.append(deferred(load)), { once: true });
  return details;
}

/** @param {Scope} scope */
function chain({ counts }) {
  return html('span', { class: 'chain' }, ['screen', 'endpoint', 'statement', 'table', 'column'].map((kind) =>
    html('a', { href: href('impact', { kind }) }, counted(counts[kind] ?? counts[`${kind}s`] ?? 0, kind))));
}

/**
 * @param {string} label
 * @param {Portion} portion
 */
function meter(label, { count, total: all }) {
  return html('label', { class: 'card meter' },
    html('span', {}, html('b', {}, all ? count : '–'), all > 0 && ` of ${all}`),
    html('progress', { value: count, max: all || 1 }),
    html('span', { class: 'note' }, label));
}

/** @param {Scope} scope */
export function scopeList({ lanes, leftOut = {}, unread = {} }) {
  return html('ul', { class: 'plain' },
    Object.entries(lanes).map(([lane, files]) => html('li', {}, html('b', {}, lane), ` ${counted(files, 'file')}`)),
    Object.entries(unread).map(([language, files]) => html('li', {}, `No lane reads ${counted(files, `${language} file`)}`)),
    Object.entries(leftOut).map(([reason, count]) => html('li', { class: 'note' }, `Left out: ${reason} (${count})`)));
}

function unwired() {
  const load = async () => table((await call('overview', { list: 'unwired', ...EVERYTHING })).answer.unwired, ['Kind', 'Name', 'Declared in'],
    (row) => [kindOf(row.id), impactLink(row), place(row)], 'Everything is wired from end to end.');
  const details = html('details', {}, html('summary', {}, 'Screens and endpoints that reach no table, and tables that nothing reaches'));
  details.addEventListener('toggle', () => details.append(deferred(load)), { once: true });
  return details;
}
