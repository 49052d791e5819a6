// Finds out whether what is on screen still holds.

import { call, Failure, post } from './api.js';

/** @import { Tools } from './answers.js' */
/** @import { Asked } from './view.js' */

const POLL_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 5000;

/** These answers depend on Git and on files that no lane reads, which the generation does not cover. */
const BEYOND_THE_GRAPH = new Set(/** @type {(keyof Tools)[]} */ (['changed_impact', 'usages']));

/** These failures end when the server or the project is mended, with no change to the question. */
const PASSING = new Set(['offline', 'refresh-failed', 'not-analyzed']);

/**
 * @typedef {{state: 'same' | 'old' | 'mended' | 'other-projects'} | {state: 'unknown', reason: string}} Finding
 */

/**
 * Checks what a view has asked every few seconds, for as long as the page is in sight.
 * @param {string[]} projects Those that were served when the page loaded.
 * @param {() => Asked[] | undefined} shown
 * @param {(finding: Finding) => void} report
 */
export async function watch(projects, shown, report) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const asked = shown();
    if (document.hidden || !asked) continue;
    const tell = (/** @type {Finding} */ finding) => asked === shown() && report(finding);
    // A slow check is waited for, so that requests do not pile up.
    const late = setTimeout(tell, PATIENCE_MILLISECONDS, { state: 'unknown', reason: 'The server has not yet confirmed the saved files.' });
    tell(await check(projects, asked).catch((error) => ({ state: 'unknown', reason: String(error.message) })));
    clearTimeout(late);
  }
}

/**
 * @param {string[]} projects
 * @param {Asked[]} asked
 * @returns {Promise<Finding>}
 */
async function check(projects, asked) {
  if (JSON.stringify(await post('projects')) !== JSON.stringify(projects)) return { state: 'other-projects' };
  // This is the cheapest answer that makes the server check the saved files.
  const { basis } = await call('browse', { kind: 'entry', limit: 1 });
  if (asked.some(({ error }) => error instanceof Failure && PASSING.has(error.code))) return { state: 'mended' };
  for (const { name, args, response } of asked) {
    if (!response) continue;
    if (response.basis.generation !== basis.generation) return { state: 'old' };
    if (BEYOND_THE_GRAPH.has(name) && JSON.stringify((await call(name, args)).answer) !== JSON.stringify(response.answer)) return { state: 'old' };
  }
  return { state: 'same' };
}
