// The lines of a rename, as a checklist.

import { EVERYTHING } from '../api.js';
import { fill, html } from '../dom.js';
import { place } from '../links.js';
import { counted } from '../names.js';
import { breakable } from '../text.js';
import { card, copyButton, count, note, table } from '../widgets.js';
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
  const keyOf = (/** @type {Usage} */ { file, text }) => JSON.stringify([project, answer.target.id, file, text]);
  for (const [key, namesakes] of Map.groupBy([...places.rows, ...unattributed.rows], keyOf)) {
    namesakes.forEach((row, i) => keys.set(row, key + i));
  }
  const isDone = (/** @type {Usage} */ row) => ticked.has(keys.get(row));

  /** @type {(title: string, page: Page<Usage>, empty: string) => HTMLElement} */
  const checklist = (title, page, empty) => {
    const progress = () => `${page.rows.filter(isDone).length} of ${page.total} done`;
    const counter = count(page.total && progress());
    const checkbox = (/** @type {Usage} */ row) => html('input', {
      type: 'checkbox', checked: isDone(row), 'aria-label': `${row.file}:${row.line} is done`,
      change(event) {
        if (event.target.checked) ticked.add(keys.get(row));
        else ticked.delete(keys.get(row));
        fill(counter, progress());
      },
    });
    const cells = (/** @type {Usage} */ row) => [
      checkbox(row), html('span', { class: 'whole' }, row.layer), place(row),
      html('code', {}, breakable(row.text ?? '')),
    ];
    const list = table(page, ['Done', 'Layer', 'Line', 'Text'], cells, { empty, first: 500 });
    return card([title, counter], html('div', { class: 'checklist' }, list));
  };
  /** @type {(title: string, page: Page<Usage>) => string[]} */
  const tasks = (title, { rows }) =>
    (rows.length ? [title, ...rows.map((row) => `- [${isDone(row) ? 'x' : ' '}] ${row.file}:${row.line}`), ''] : []);
  const asMarkdown = () => [...tasks('To edit:', places), ...tasks('To read:', unattributed)].join('\n');
  return {
    content: [
      heading(answer.target, {}, copyButton('Copy as a task list', asMarkdown)),
      checklist('Lines to edit in a rename', places, 'No line is known to mean it.'),
      checklist('Lines to read: they spell the name, and may mean it', unattributed, 'There are none.'),
      note(`Left out: ${counted(others, 'line')} where the name means something else.`),
    ],
  };
}
