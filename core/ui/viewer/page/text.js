// Turns names and the tools' messages into text for a person.

import { html } from './dom.js';
import { labelOf, partsOf, wordsOf } from './names.js';
import { href } from './route.js';

/** @import { Leaf } from './dom.js' */

/** A part of a name that is longer than this may break between its words. */
const LONG_PART = 22;

/** Messages are written for those who call tools. This is what the page has in a tool's or an argument's place. */
const ON_THE_PAGE = new Map([
  ['`code_search` or `browse`', 'the search box'],
  ['`code_trace` lists', 'Code lists'],
  ['`explain` a row', 'choose a row'],
  ['leave `explain` out', 'close this panel'],
  ['`changed` and `check` still answer', 'My changes still answers'],
  ['ask `impact` of a column with `access=write`', 'open a column, and tick “Writers only”'],
  ['use `base` instead', 'clear this box, and give a base above'],
  ['as `unfollowed`', 'under “Not followed”'],
  ['`mode=heuristic`', 'the grade “heuristic”'],
  ['`mode=conservative`', 'the grade “conservative”'],
  ['`impact`', 'Impact'],
  ['`lineage`', 'Lineage'],
]);

/** As in "`impact` table:orders `access=delete`". */
const IMPACT_OF = /`impact` ((?:table|column):\S+(?: @\S+)?)(?: `access=\w+`)?/;

/**
 * Shows a tool's message, with `backquoted` words as code.
 * @param {string} message
 * @returns {Leaf[]}
 */
export function prose(message) {
  return message.split(IMPACT_OF).flatMap((piece, i) => {
    if (i % 2) return html('a', { href: href('impact', { target: piece }) }, `the impact of ${labelOf({ id: piece })}`);
    const text = [...ON_THE_PAGE].reduce((rest, [said, shown]) => rest.replaceAll(said, shown), piece);
    return text.split('`').map((part, j) => (j % 2 ? html('code', {}, part) : part));
  });
}

/**
 * Lets a long name break between its parts, and never within a word.
 * @param {string} name
 * @returns {Leaf[]}
 */
export function breakable(name) {
  return partsOf(name).flatMap((part, i) => [i > 0 && html('wbr'), ...keptTogether(part)]);
}

/**
 * A long part moves to the next line whole, and breaks between its words only if it does not fit there.
 * @param {string} part
 * @returns {Leaf[]}
 */
function keptTogether(part) {
  if (part.length <= LONG_PART && !/\S-\S/.test(part)) return [part];
  const words = wordsOf(part.trimEnd()).flatMap((word, i) => [i > 0 && html('wbr'), word]);
  return [html('span', { class: 'part' }, words), part.slice(part.trimEnd().length)];
}
