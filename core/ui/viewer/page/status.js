// The strip that keeps freshness and limits in sight, and marks what is on screen as old.

import { call } from './api.js';
import { byId, fill, html } from './dom.js';
import { counted } from './names.js';
import { href } from './route.js';
import { prose } from './widgets.js';

/** @import { Limit, Response } from './answers.js' */

const POLL_MILLISECONDS = 3000;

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
    void this.#watch();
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

  /** Asks for the cheapest answer that makes the server check the saved files. */
  async #watch() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      const shown = this.#shown;
      if (document.hidden || !shown || this.#old) continue;
      const [old, trouble] = await call('browse', { kind: 'entry', limit: 1 })
        .then(({ basis }) => /** @type {const} */ ([basis.generation !== shown.basis.generation, '']),
          (error) => /** @type {const} */ ([false, String(error.message)]));
      if (shown === this.#shown && (old || trouble !== this.#trouble)) {
        [this.#old, this.#trouble] = [old, trouble];
        this.#draw();
      }
    }
  }

  #draw() {
    const freshness = this.#old ? 'old' : this.#trouble || !this.#shown ? 'unknown' : this.#shown.basis.freshness;
    document.body.classList.toggle('old', this.#old);
    fill(byId('status'),
      html('span', { class: `freshness ${freshness}`, title: `Generation ${this.#shown?.basis.generation ?? 'unknown'}` }, freshness),
      this.#old && html('span', { class: 'alarm' }, 'The project has changed since this was shown. ', html('button', { click: this.#reload }, 'Show the new state')),
      this.#trouble && html('span', { class: 'alarm' }, prose(this.#trouble)),
      this.#shown && this.#drawLimits());
  }

  #drawLimits() {
    const limits = [...this.#limits.values()];
    if (!limits.length) return html('a', { class: 'note', href: href('overview') }, 'This answer names no limit; the overview has the project’s gaps.');
    return html('details', {},
      html('summary', {}, html('b', {}, counted(limits.length, 'limit')), ' ', prose(limits[0].message)),
      html('ul', {}, limits.map((limit) => html('li', {}, describeLimit(limit)))));
  }
}

/** @param {Limit} limit */
export function describeLimit({ message, examples = [], remedy }) {
  return [
    html('div', {}, prose(message)),
    ...examples.map((example) => html('div', { class: 'example' }, example)),
    remedy && html('div', { class: 'remedy' }, '→ ', prose(remedy)),
  ];
}
