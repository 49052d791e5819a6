// The structure index: briefing, modules, search and outlines.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { place, selectLink } from '../links.js';
import { href } from '../route.js';
import { breakable } from '../text.js';
import { card, count, switcher, table, toolbar } from '../widgets.js';
import { briefing } from './briefing.js';
import { selectedCode } from './callers.js';
import { modules } from './modules.js';
import { about, search } from './search.js';

/** @import { Scene, Stage, View } from '../view.js' */

/**
 * @param {Stage['params']} params
 * @returns {[title: string, view: View]}
 */
function partOf({ query, file, part }) {
  if (file) return ['Outline', outline];
  if (query) return [`Matches for “${query}”`, search];
  return part === 'modules' ? ['Code', modules] : ['Code', briefing];
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function code(stage) {
  const [title, show] = partOf(stage.params);
  const scene = await show(stage);
  const parts = switcher('Part', [
    { text: 'Briefing', url: href('code'), current: show === briefing },
    { text: 'Modules', url: href('code', { part: 'modules' }), current: show === modules },
  ]);
  return { ...scene, content: html('div', {}, toolbar(title, parts), scene.content) };
}

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
async function outline({ params, ask }) {
  const { file, declarations } = await ask('file_outline', { file: params.file, ...EVERYTHING });
  const list = table(declarations, ['Name', 'Kind', 'Signature', 'Line'],
    (row) => [indented(selectLink(row.id, row.name), row.depth), row.kind, about(row), row.line],
    { empty: 'This file declares nothing that the index holds.', first: 500 });
  return {
    content: card([...breakable(file), count(declarations.total), place({ file }, { text: 'Whole file' })], list),
    details: () => selectedCode(declarations.rows),
  };
}

/** @param {HTMLElement} link */
function indented(link, depth = 0) {
  const element = html('div', {}, link);
  element.style.marginLeft = `${depth}em`;
  return element;
}
