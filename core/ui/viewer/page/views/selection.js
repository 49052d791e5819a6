// What the dock says of a chosen node or link.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, place } from '../links.js';
import { counted, kindOf, labelOf } from '../names.js';
import { currentRoute } from '../route.js';
import { sourceOf } from '../source.js';
import { breakable } from '../text.js';
import { deferred, note, tags } from '../widgets.js';

/** @import { Link, Row } from '../answers.js' */
/** @import { Content } from '../dom.js' */
/** @import { Bundle } from '../picture/fold.js' */
/** @import { Details } from '../view.js' */

/**
 * @typedef {object} Context
 * @property {string} target
 * @property {Map<string, Row>} rows
 * @property {Set<string>} below The ids of the rows that the target leads to.
 */

const ACCESSES = ['write', 'delete', 'read'];

/**
 * @param {Row} row
 * @param {Link[]} links Those that are drawn to it and from it.
 * @param {Context} context
 * @returns {Details}
 */
export function nodeDetails(row, links, context) {
  const isTarget = row.id === context.target;
  return {
    title: [...breakable(labelOf(row)), ...tags(row), !isTarget && impactLink(row, 'Make it the target')],
    source: () => sourceOf(row),
    content: [
      isTarget ? [] : paths(row, context).flatMap(([title, ask]) =>
        [html('h3', {}, title), deferred(async () => hopList(await ask(), context))]),
      links.length > 0 && html('h3', {}, counted(links.length, 'link')),
      links.map((link) => reason(link, context, false)),
    ],
  };
}

/**
 * Where a row both writes and reads, its best path shows only one of them, so each gets its own.
 * @param {Row} row
 * @param {Context} context
 * @returns {[title: string, ask: () => Promise<Link[]>][]}
 */
function paths({ id, access = [], endpoints }, { target, below }) {
  const around = endpoints !== undefined && below.has(id);
  const [upper, lower] = below.has(id) ? [target, id] : [id, target];
  const accesses = ACCESSES.filter((one) => access.includes(one));
  const isData = ['table', 'column'].includes(kindOf(lower));
  if (access.length > 1 && isData && (upper === id || ['screen', 'endpoint', 'entry'].includes(kindOf(upper)))) {
    return accesses.map((one) =>
      [`The whole path of a ${one}`, () => explain('impact', lower, upper, { access: one })]);
  }
  return [['The whole path', () => explain(below.has(id) ? 'flow' : 'impact', target, id, { around })]];
}

/**
 * @param {Bundle} bundle
 * @param {Link[]} links Those in the bundle.
 * @param {Context} context
 * @returns {Details}
 */
export function linkDetails({ from, to }, links, context) {
  return {
    title: breakable(`Why ${from.label} → ${to.label}`),
    source: () => note('Choose a hop’s line to read its source here.'),
    content: links.map((link, i) => reason(link, context, i === 0)),
  };
}

/**
 * A link that opens to the hops behind it.
 * @param {Link} link
 * @param {Context} context
 * @param {boolean} open
 */
function reason(link, context, open) {
  const { from, to } = link;
  const hops = async () => {
    if (link.file || link.rule === 'observed') return [link];
    return to === context.target ? explain('impact', to, from) : explain('flow', from, to);
  };
  const details = html('details', { open },
    html('summary', {}, nameOf(from, context), ' → ', nameOf(to, context), tags(link)));
  const load = () => details.append(deferred(async () => hopList(await hops(), context)));
  details.addEventListener('toggle', load, { once: true });
  return details;
}

/**
 * Each hop starts where the one before it ends.
 * @param {Link[]} hops
 * @param {Context} context
 * @returns {Content}
 */
function hopList(hops, context) {
  const marksOf = (/** @type {Link} */ hop) => (hop.rule === 'observed' ? { observed: true, missed: true } : hop);
  return hops.length > 0 && html('ol', { class: 'hops' },
    html('li', {}, nameOf(hops[0].from, context)),
    hops.map((hop) => html('li', {},
      html('span', { class: 'note', title: `By the rule “${hop.rule}”` }, hop.type.replace('-', ' ')), ' ',
      nameOf(hop.to, context), tags(marksOf(hop)), ' ',
      hop.implicit && html('span', { class: 'note' }, 'through * or a whole entity '),
      place(hop, { keep: true }))));
}

/**
 * @param {string} id
 * @param {Context} context
 */
function nameOf(id, { rows }) {
  return breakable(labelOf(rows.get(id) ?? { id }));
}

/**
 * Asks for the path between a target and one of the rows above or below it.
 * @param {'impact' | 'flow'} tool
 * @param {string} target
 * @param {string} row
 * @param {{access?: string, around?: boolean}} [options]
 */
async function explain(tool, target, row, options) {
  const { mode } = currentRoute().params;
  const { answer } = await call(tool, { target, explain: row, mode, ...options, ...EVERYTHING });
  return answer.path?.rows ?? [];
}
