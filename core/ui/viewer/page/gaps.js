// Shows what an answer could not see, with every place where that is so.

import { call, EVERYTHING } from './api.js';
import { html } from './dom.js';
import { place } from './links.js';
import { breakable, prose } from './text.js';
import { disclosure, pageOf, table } from './widgets.js';

/** @import { GapSite, Limit } from './answers.js' */

/** Returns the places of all the project's gaps. */
export async function gapSites() {
  /** @type {GapSite[]} */
  const sites = [];
  for (let offset = /** @type {number | undefined} */ (0); offset !== undefined;) {
    const { answer } = await call('overview', { list: 'sites', offset, ...EVERYTHING });
    sites.push(...answer.sites?.rows ?? []);
    offset = answer.sites?.nextOffset;
  }
  return sites;
}

/**
 * An answer's limit is a part of the project's gaps of its kind, or the very gap that has its message.
 * @param {Limit} limit
 * @param {Limit[]} gaps
 * @param {GapSite[]} sites
 */
export function sitesLike({ kind, message }, gaps, sites) {
  const isKnown = gaps.some((gap) => gap.message === message);
  return sites.filter(({ gap }) => (isKnown ? gaps[gap]?.message === message : gaps[gap]?.kind === kind));
}

/**
 * @param {Limit} limit
 * @param {GapSite[]} [sites]
 */
export function describeLimit({ message, count = 0, examples = [], remedy }, sites = []) {
  // Where whole files are meant, their folders say most.
  const cells = (/** @type {GapSite} */ site) =>
    [place(site, site.line ? {} : { text: breakable(site.file ?? '') }), site.what];
  const everySite = () => table(pageOf(sites), [], cells);
  const summary = `All ${sites.length}${sites.length > count ? ' in the project' : ''}`;
  return html('li', {},
    html('div', {}, prose(message)),
    examples.map(describeExample),
    remedy && html('div', { class: 'remedy' }, '→ ', prose(remedy)),
    count > examples.length && sites.length > 0 && disclosure(JSON.stringify(sites[0]), summary, everySite));
}

/** @param {string} example As "file:line what", where it has a place. */
function describeExample(example) {
  const [, file, line, what] = example.match(/^(.+?\.\w+):(\d+)( .*|)$/s) ?? [];
  return html('div', { class: 'example' }, file && place({ file, line: Number(line) }), breakable(what ?? example));
}
