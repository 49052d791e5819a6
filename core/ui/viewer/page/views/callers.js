// What the dock says of a chosen declaration: its source, callers and callees.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { impactLink, place, selectLink } from '../links.js';
import { kindOf, labelOf } from '../names.js';
import { currentRoute } from '../route.js';
import { sourceOf } from '../source.js';
import { breakable, prose } from '../text.js';
import { count, deferred, note, tag, tags } from '../widgets.js';

/** @import { Link, Row } from '../answers.js' */
/** @import { Details } from '../view.js' */

/**
 * A caller or callee that is chosen in the panel need not be among the view's rows.
 * @param {Row[]} rows
 * @returns {Details | undefined}
 */
export function selectedCode(rows) {
  const { select } = currentRoute().params;
  if (!select) return undefined;
  const row = rows.find(({ id }) => id === select) ?? { id: select };
  return {
    title: [...breakable(labelOf(row)), impactLink(row, 'Show its impact')],
    source: () => sourceOf(row),
    content: kindOf(row.id) === 'symbol' && deferred(() => neighbours(row.id)),
  };
}

/** @param {string} id */
async function neighbours(id) {
  const { answer, limits } = await call('code_trace', { symbol: id, depth: 1, ...EVERYTHING });
  const rows = new Map(answer.declarations.rows.map((row) => [row.id, row]));
  /** @type {(edge: Link, other: string) => HTMLElement} */
  const line = (edge, other) => {
    const row = rows.get(other) ?? { id: other };
    return html('li', {},
      kindOf(other) === 'symbol' ? selectLink(other, labelOf(row)) : impactLink(row), tags(edge), ' ',
      edge.type === 'references-callback' && [tag('handed over'), ' '], place(edge, { keep: true }));
  };
  /** @type {(title: string, direction: string, end: 'from' | 'to') => HTMLElement[]} */
  const side = (title, direction, end) => {
    const lines = answer.edges.rows.filter((edge) => edge.direction === direction).map((edge) => line(edge, edge[end]));
    return [
      html('h3', {}, title, count(lines.length)),
      lines.length ? html('ul', { class: 'plain hanging' }, lines) : note('None is known.'),
    ];
  };
  return [
    side('Callers', 'inbound', 'from'), side('Callees', 'outbound', 'to'),
    limits.map(({ message }) => html('p', { class: 'unsure' }, prose(message))),
  ];
}
