// The strip that keeps freshness and limits in sight, and marks what is on screen as old.

import { byId, fill, html } from './dom.js';
import { counted } from './names.js';
import { href } from './route.js';
import { place, prose } from './widgets.js';

/** @import { Limit, Response } from './answers.js' */

export class Status {
  /** @type {Response<unknown> | undefined} */
  #shown;
  /** @type {Map<string, Limit>} */
  #limits = new Map();
  #trouble = '';
  #old = false;
  #reload;

  /** @param {() => void} reload Asks the current view again. */
  constructor(reload) {
    this.#reload = reload;
  }

  /**
   * Starts again with the responses that a newly shown view was made from.
   * @param {Response<unknown>[]} responses
   */
  reset(responses) {
    this.#shown = responses[0];
    this.#limits = new Map(responses.flatMap((response) => response.limits).map((limit) => [limit.message, limit]));
    this.#old = responses.some((response) => response.basis.generation !== this.#shown?.basis.generation);
    this.#trouble = '';
    this.#draw();
  }

  markOld() {
    if (this.#old) return;
    [this.#old, this.#trouble] = [true, ''];
    this.#draw();
  }

  /** @param {string} trouble Why the saved files could not be checked; empty if they were. */
  markTrouble(trouble) {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.#draw();
  }

  #draw() {
    const freshness = this.#old ? 'old' : this.#trouble || !this.#shown ? 'unknown' : this.#shown.basis.freshness;
    document.body.classList.toggle('old', this.#old);
    document.body.dataset.generation = this.#shown?.basis.generation ?? '';
    fill(byId('status'),
      html('span', { class: `freshness ${freshness}`, title: `Generation ${this.#shown?.basis.generation ?? 'unknown'}` }, freshness),
      this.#old && html('span', { class: 'alarm' }, 'The project has changed since this was shown. ', html('button', { click: this.#reload }, 'Show the new state')),
      this.#trouble && html('span', { class: 'alarm' }, prose(this.#trouble)),
      this.#shown && this.#drawLimits());
  }

  #drawLimits() {
    const limits = [...this.#limits.values()];
    if (!limits.length) return html('a', { class: 'note', href: href('overview') }, 'This answer names no limit; the overview has the project’s gaps.');
    const hasMore = (/** @type {Limit} */ { count = 0, examples = [] }) => examples.length > 0 && count > examples.length;
    return html('details', {},
      html('summary', {}, html('b', {}, counted(limits.length, 'limit')), ' ', prose(limits[0].message)),
      html('ul', {}, limits.map((limit) => html('li', {}, describeLimit(limit),
        hasMore(limit) && html('a', { href: href('overview', { gap: limit.kind }) }, 'Every such place in the project')))));
  }
}

/** @param {Limit} limit */
export function describeLimit({ message, examples = [], remedy }) {
  return [
    html('div', {}, prose(message)),
    ...examples.map(describeExample),
    remedy && html('div', { class: 'remedy' }, '→ ', prose(remedy)),
  ];
}

/** @param {string} example As "file:line what", where it has a place. */
function describeExample(example) {
  const [, file, line, what] = example.match(/^(.+?\.\w+):(\d+)( .*|)$/s) ?? [];
  return html('div', { class: 'example' }, file ? [place({ file, line: Number(line) }), what] : example);
}
