// Finds out whether what is on screen still holds.

import { call, codeOf, post } from './api.js';

/** @import { Response } from './answers.js' */
/** @import { Asked } from './view.js' */

const POLL_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 5000;
const LONGEST_REST_MILLISECONDS = 15000;

const SHOW_OBSERVATIONS = ['impact', 'flow', 'schema_check'];

/** @type {WeakMap<Asked, {isSame: boolean, restsUntil: number}>} */
const comparisons = new WeakMap();

/**
 * @typedef {object} Finding
 * @property {'same' | 'old' | 'mended' | 'other-projects' | 'unknown'} state
 * @property {string} [reason] Why it is unknown.
 */

/** @type {Finding} */
const UNCONFIRMED = { state: 'unknown', reason: 'The server has not yet confirmed the saved files.' };

/**
 * Checks what a view has asked every few seconds, for as long as the page is in sight.
 * @param {string[]} projects Those that were served when the page loaded.
 * @param {() => Asked[] | undefined} shown
 * @param {(finding: Finding) => void} report
 */
export async function watch(projects, shown, report) {
  for (;;) {
    await nextTurn();
    const asked = shown();
    if (document.hidden || !asked) continue;
    const tell = (/** @type {Finding} */ finding) => asked === shown() && report(finding);
    // A slow check is waited for, so that requests do not pile up.
    const late = setTimeout(tell, PATIENCE_MILLISECONDS, UNCONFIRMED);
    tell(await check(projects, asked).catch((error) => ({ state: 'unknown', reason: String(error.message) })));
    clearTimeout(late);
  }
}

/**
 * Reports whether another server has taken the port.
 * @param {string[]} projects
 */
export async function servesOthers(projects) {
  return JSON.stringify(await post('projects')) !== JSON.stringify(projects);
}

/** Someone who comes back from the editor does not wait for the timer. */
function nextTurn() {
  return new Promise((resolve) => {
    document.onvisibilitychange = resolve;
    setTimeout(resolve, POLL_MILLISECONDS);
  });
}

/**
 * These answers depend on Git or on files that no lane reads, which the generation does not cover.
 * @param {Asked} asked
 */
function goesBeyondTheGraph({ name, args }) {
  return name === 'changed_impact' || name === 'usages' || (name === 'schema_check' && Boolean(args?.ddl));
}

/**
 * @param {string[]} projects
 * @param {Asked[]} asked
 * @returns {Promise<Finding>}
 */
async function check(projects, asked) {
  if (await servesOthers(projects)) return { state: 'other-projects' };
  for (const { name, args, error } of asked.filter(({ response }) => !response)) {
    if (await call(name, args).then(() => undefined, codeOf) !== codeOf(error)) return { state: 'mended' };
  }
  const answered = asked.filter(({ response }) => response);
  for (const one of answered.filter(goesBeyondTheGraph)) {
    if (!await isAnsweredAlike(one)) return { state: 'old' };
  }
  // This is the cheapest answer that makes the server check the saved files.
  const now = await call('browse', { kind: 'entry', limit: 1 });
  return { state: answered.some((one) => isOutdated(one, now)) ? 'old' : 'same' };
}

/**
 * @param {Asked} asked
 * @param {Response<unknown>} now
 */
function isOutdated({ name, response }, now) {
  if (name === 'changed_impact') return false; // without watching, the changes have a generation of their own
  return response?.basis.generation !== now.basis.generation
    || (SHOW_OBSERVATIONS.includes(name) && response.observations !== now.observations);
}

/**
 * Asks a question again. A slow one rests in between, so that an open page does not keep a processor busy.
 * @param {Asked} asked
 */
async function isAnsweredAlike(asked) {
  const start = performance.now();
  const last = comparisons.get(asked);
  if (last && start < last.restsUntil) return last.isSame;
  const { answer, limits } = await call(asked.name, asked.args);
  const isSame = JSON.stringify([answer, limits]) === JSON.stringify([asked.response?.answer, asked.response?.limits]);
  const end = performance.now();
  comparisons.set(asked, { isSame, restsUntil: end + Math.min(8 * (end - start), LONGEST_REST_MILLISECONDS) });
  return isSame;
}
