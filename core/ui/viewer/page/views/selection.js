// What the dock says of a chosen node or link.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted, labelOf } from '../names.js';
import { currentRoute, href } from '../route.js';
import { sourceOf } from '../source.js';
import { deferred, note, place, tags } from '../widgets.js';

/** @import { Link, Row } from '../answers.js' */
/** @import { Bundle } from '../picture/fold.js' */
/** @import { Details } from '../view.js' */

/**
 * @param {Row} row
 * @param {{target: string, isBelow: boolean}} position
 * @param {Map<string, Row>} rows
 * @param {Link[]} links All that are drawn.
 * @returns {Details}
 */
export function nodeDetails(row, { target, isBelow }, rows, links) {
  const own = links.filter(({ from, to }) => from === row.id || to === row.id);
  const wholePath = async () => hopList(await explain(isBelow ? 'flow' : 'impact', target, row.id), rows);
  return {
    title: [labelOf(row), ' ', tags(row), row.id !== target && html('a', { href: href('impact', { target: row.id }) }, 'Make it the target')],
    source: () => sourceOf(row),
    content: [
      ...(row.id === target ? [] : [html('h3', {}, 'The whole path'), deferred(wholePath)]),
      html('h3', {}, counted(own.length, 'link')), own.map((link) => reason(link, target, rows, false)),
    ],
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
  return {
    title: `Why ${from.label} → ${to.label}`,
    source: () => note('Choose a hop’s line to read its source here.'),
    content: links.map((link, i) => reason(link, target, rows, i === 0)),
  };
}

/**
 * A link that opens to the hops behind it.
 * @param {Link} link
 * @param {string} target
 * @param {Map<string, Row>} rows
 * @param {boolean} open
 */
function reason(link, target, rows, open) {
  const stepsOver = () => (link.to === target ? explain('impact', target, link.from) : explain('flow', link.from, link.to));
  const details = html('details', { open }, html('summary', {}, `${nameOf(link.from, rows)} → ${nameOf(link.to, rows)} `, tags(link)));
  details.addEventListener('toggle', () => details.append(deferred(async () => hopList(link.file ? [link] : await stepsOver(), rows))), { once: true });
  return details;
}

/**
 * @param {Link[]} hops
 * @param {Map<string, Row>} rows
 */
function hopList(hops, rows) {
  return html('ol', { class: 'hops' }, hops.map((hop) => html('li', {},
    nameOf(hop.from, rows), ' ', html('span', { class: 'note' }, hop.type), ' ', nameOf(hop.to, rows), ' ', tags(hop),
    html('div', { class: 'note' }, hop.rule, hop.implicit && ', through * or a whole entity', ' ', place(hop, { keep: true })))));
}

/**
 * @param {string} id
 * @param {Map<string, Row>} rows
 */
function nameOf(id, rows) {
  return labelOf(rows.get(id) ?? { id });
}

/**
 * Asks for the path between a target and one of the rows above or below it.
 * @param {'impact' | 'flow'} tool
 * @param {string} target
 * @param {string} row
 */
async function explain(tool, target, row) {
  const { answer } = await call(tool, { target, explain: row, mode: currentRoute().params.mode, ...EVERYTHING });
  return answer.path?.rows ?? [];
}
