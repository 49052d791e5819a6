// Calls the server. Every figure on the page comes through here, from a tool.

import { currentRoute } from './route.js';
import { ROOT } from './secret.js';

/** @import { Response, Tools } from './answers.js' */

/** A tool's error, or a failure to reach it. */
export class Failure extends Error {
  /** @param {{code: string, message: string, remedy?: string, candidates?: string[]}} error */
  constructor({ code, message, remedy, candidates }) {
    super(message);
    this.code = code;
    this.remedy = remedy;
    this.candidates = candidates ?? [];
    /** Whether it ends when the server or the project is mended, with no change to the question. */
    this.passes = ['offline', 'refresh-failed', 'not-analyzed'].includes(code);
  }
}

const OFFLINE = { code: 'offline', message: 'The server does not answer.', remedy: 'start `cascade view` again' };

/** The budget of a view that needs whole lists. */
export const EVERYTHING = { limit: 10000, maxBytes: 8 << 20 };

/**
 * @param {string} path
 * @param {string} [body]
 */
export async function post(path, body) {
  return (await send(path, body)).json();
}

/**
 * @param {string} path
 * @param {string} [body]
 */
async function send(path, body) {
  const response = await fetch(`${ROOT}api/${path}`, { method: 'POST', body }).catch(() => {
    throw new Failure(OFFLINE);
  });
  if (!response.ok) throw new Failure({ code: `http-${response.status}`, message: await response.text() });
  return response;
}

/**
 * Returns the text that an agent gets from a tool, with its freshness and limits.
 * @param {keyof Tools} name
 */
export async function briefText(name) {
  const response = await send(`tools/${name}`, encode({ format: 'brief' }));
  return response.text();
}

/**
 * Calls a tool on the current project. Empty arguments are left out.
 * @template {keyof Tools} Name
 * @param {Name} name
 * @param {Record<string, unknown>} [args]
 * @returns {Promise<Response<Tools[Name]>>}
 */
export async function call(name, args = {}) {
  const sent = await send(`tools/${name}`, encode(args));
  const response = await sent.json();
  if (response.error) throw new Failure(response.error);
  return { ...response, observations: sent.headers.get('Cascade-Observations') };
}

/** @param {Record<string, unknown>} args */
function encode(args) {
  const given = Object.entries({ project: currentRoute().params.project, ...args }).filter(([, value]) => value);
  return JSON.stringify(Object.fromEntries(given));
}

/**
 * Returns the code of a tool's error, and nothing for any other.
 * @param {unknown} error
 */
export function codeOf(error) {
  return error instanceof Failure ? error.code : undefined;
}
