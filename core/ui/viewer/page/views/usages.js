// The lines of a rename, as a checklist.

import { EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { counted } from '../names.js';
import { card, copyButton, note, place, table, total } from '../widgets.js';
import { heading } from './heading.js';

/** @import { Page, Usage } from '../answers.js' */
/** @import { Scene, Stage } from '../view.js' */

/** The ticked lines, by their text, so that a tick outlives a new answer and a line that has moved. */
const ticked = new Set();

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function usages({ params: { project, target, mode }, ask }) {
  const answer = await ask('usages', { target, mode, ...EVERYTHING });
  const { places, unattributed, others } = answer;
  /** @type {Map<Usage, string>} */
  const keys = new Map();
  const namesakes = Map.groupBy([...places.rows, ...unattributed.rows], ({ file, text }) => JSON.stringify([project, answer.target.id, file, text]));
  for (const [key, rows] of namesakes) rows.forEach((row, i) => keys.set(row, key + i));

  const checkbox = (/** @type {Usage} */ row) => html('input', {
    type: 'checkbox', checked: ticked.has(keys.get(row)), 'aria-label': `${row.file}:${row.line} is done`,
    change: (event) => void (event.target.checked ? ticked.add(keys.get(row)) : ticked.delete(keys.get(row))),
  });
  const checklist = (/** @type {Page<Usage>} */ page, /** @type {string} */ empty) => html('div', { class: 'checklist' },
    table(page, ['Done', 'Layer', 'Line', 'Text'], (row) => [checkbox(row), row.layer, place(row), html('code', {}, row.text)], empty));
  const asMarkdown = () => [...keys].map(([row, key]) => `- [${ticked.has(key) ? 'x' : ' '}] ${row.file}:${row.line}\n`).sort().join('');
  return {
    content: [
      heading(answer.target, () => 0, copyButton('Copy as a task list', asMarkdown)),
      card(['Lines to edit in a rename', total(places)], checklist(places, 'No line is known to mean it.')),
      card(['Lines to read: they spell the name, and may mean it', total(unattributed)], checklist(unattributed, 'There are none.')),
      note(`Left out: ${counted(others, 'line')} where the name means something else.`),
    ],
  };
}
