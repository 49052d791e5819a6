// What the dock says of a chosen node or link.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, labelOf } from '../names.js';
import { currentRoute, href } from '../route.js';
import { sourceOf } from '../source.js';
import { deferred, place, tags } from '../widgets.js';

/** @import { Link, Row } from '../answers.js' */
/** @import { Bundle } from '../picture/fold.js' */
/** @import { Details } from '../view.js' */

/**
 * @param {Row} row
 * @param {string} target
 * @param {Map<string, Row>} rows
 * @param {Link[]} links All that are drawn.
 * @returns {Details}
 */
export function nodeDetails(row, target, rows, links) {
  const own = links.filter(({ from, to }) => from === row.id || to === row.id);
  return {
    title: [labelOf(row), ' ', tags(row), row.id !== target && html('a', { href: href('impact', { target: row.id }) }, 'Make it the target')],
    content: html('div', { class: 'beside' },
      sourceOf(row),
      html('div', {}, html('h3', {}, counted(own.length, 'link')), own.map((link) => reason(link, target, rows, false)))),
  };
}

/**
 * @param {Bundle} bundle
 * @param {string} target
 * @param {Map<string, Row>} rows
 * @param {Link[]} links Those in the bundle.
 * @returns {Details}
 */
export function linkDetails({ from, to }, target, rows, links) {
  return { title: `Why ${from.label} → ${to.label}`, content: links.map((link, i) => reason(link, target, rows, i === 0)) };
}

/**
 * A link that opens to the hops behind it.
 * @param {Link} link
 * @param {string} target
 * @param {Map<string, Row>} rows
 * @param {boolean} open
 */
function reason(link, target, rows, open) {
  const name = (/** @type {string} */ id) => labelOf(rows.get(id) ?? { id });
  const hops = async () => html('ol', { class: 'hops' }, (link.file ? [link] : await pathOf(link, target)).map((hop) => html('li', {},
    name(hop.from), ' ', html('span', { class: 'note' }, hop.type), ' ', name(hop.to), ' ', tags(hop),
    html('div', { class: 'note' }, hop.rule, hop.implicit && ', through * or a whole entity', ' ', place(hop)))));
  const details = html('details', { open }, html('summary', {}, `${name(link.from)} → ${name(link.to)} `, tags(link)));
  details.addEventListener('toggle', () => details.append(deferred(hops)), { once: true });
  return details;
}

/**
 * Asks for the code that a link steps over.
 * @param {Link} link
 * @param {string} target
 */
async function pathOf({ from, to }, target) {
  const common = { mode: currentRoute().params.mode, ...EVERYTHING };
  const { answer } = await (to === target
    ? call('impact', { target, explain: from, ...common })
    : call('flow', { target: from, explain: to, ...common }));
  return answer.path?.rows ?? [];
}
