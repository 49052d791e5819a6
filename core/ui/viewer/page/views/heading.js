// The heading that the answers about one target share.

import { html } from '../dom.js';
import { kindOf, labelOf } from '../names.js';
import { currentRoute, href, hrefWith, NO_LOOKS } from '../route.js';
import { breakable } from '../text.js';
import { switcher, toolbar } from '../widgets.js';

/** @import { Row } from '../answers.js' */
/** @import { Content } from '../dom.js' */

const PARTS = {
  impact: { text: 'Impact', hint: 'What reads and writes it' },
  lineage: { text: 'Lineage', hint: 'Where its value comes from and goes' },
  usages: { text: 'Usages', hint: 'The lines to edit in a rename' },
};

const FLOORS = {
  strict: 'Only what is exact',
  conservative: 'Also each of a set that holds the real target',
  heuristic: 'Also guesses',
};

/**
 * @param {Row} target
 * @returns {(keyof typeof PARTS)[]}
 */
function partsFor({ kind = '' }) {
  if (['column', 'field', 'property'].includes(kind)) return ['impact', 'lineage', 'usages'];
  return kind === 'table' ? ['impact', 'usages'] : [];
}

/**
 * @param {Row} target
 * @param {Record<string, number>} adds How many rows each laxer floor would add.
 * @param {...Content} controls
 */
export function heading(target, adds, ...controls) {
  const { mode = 'conservative', part = 'impact' } = currentRoute().params;
  const parts = partsFor(target).map((name) =>
    ({ ...PARTS[name], url: hrefWith({ ...NO_LOOKS, part: name === 'impact' ? '' : name }), current: name === part }));
  const floors = Object.entries(FLOORS).map(([floor, hint]) => ({
    text: adds[floor] ? `${floor} +${adds[floor]}` : floor,
    url: hrefWith({ ...NO_LOOKS, mode: floor }),
    current: floor === mode,
    hint,
  }));
  const title = [
    html('a', { href: href('impact', { kind: kindOf(target.id) }) }, target.kind), ' ', breakable(labelOf(target)),
    html('small', {}, [target.signature, target.comment].filter(Boolean).join(' · ')),
  ];
  return toolbar(title,
    parts.length > 0 && switcher('Question', parts), switcher('Weakest grade', floors), ...controls);
}
