// The heading that the answers about one target share.

import { html } from '../dom.js';
import { kindOf, labelOf } from '../names.js';
import { currentRoute, href, hrefWith } from '../route.js';
import { switcher } from '../widgets.js';

/** @import { Row } from '../answers.js' */
/** @import { Content } from '../dom.js' */

/** Drops what was chosen in the answer before. */
export const UNCHOSEN = { select: '', link: '', open: '', at: '', of: '' };

/**
 * @param {Row} target
 * @param {(floor: string) => number} adds How many rows a laxer floor would add.
 * @param {...Content} controls
 */
export function heading(target, adds, ...controls) {
  const { mode = 'conservative', part = 'impact' } = currentRoute().params;
  const holdsValue = target.kind === 'column' || target.kind === 'field' || target.kind === 'property';
  const parts = holdsValue ? ['Impact', 'Lineage', 'Usages'] : target.kind === 'table' ? ['Impact', 'Usages'] : [];
  return html('div', { class: 'toolbar' },
    html('h1', {}, html('a', { href: href('impact', { kind: kindOf(target.id) }) }, target.kind), ' ', labelOf(target),
      html('small', {}, [target.signature, target.comment].filter(Boolean).join(' · '))),
    parts.length > 0 && switcher('Question', parts.map((title) =>
      [title, hrefWith({ ...UNCHOSEN, part: title === 'Impact' ? '' : title.toLowerCase() }), title.toLowerCase() === part])),
    switcher('Weakest grade', ['strict', 'conservative', 'heuristic'].map((floor) =>
      [adds(floor) ? `${floor} +${adds(floor)}` : floor, hrefWith({ ...UNCHOSEN, mode: floor }), floor === mode])),
    ...controls);
}
