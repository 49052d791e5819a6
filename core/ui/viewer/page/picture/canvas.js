// Keeps a picture drawn for the width that it has and the groups that are unfolded.

import { fill, focusedKey, focusKey, html } from '../dom.js';
import { currentRoute } from '../route.js';
import { Picture } from './picture.js';

/** @import { Subject } from './picture.js' */

export class Canvas {
  element = html('div', {
    class: 'canvas',
    focusin: (event) => this.#picture?.followFocus(event),
    keydown: (event) => this.#picture?.moveFocus(event),
  });

  /** @type {Picture | undefined} */
  #picture;
  #subject;
  #drawnFor = '';

  /** @param {Subject} subject */
  constructor(subject) {
    this.#subject = subject;
  }

  /** Call it once the element is on the page. */
  draw() {
    const state = `${this.element.clientWidth} ${currentRoute().params.open}`;
    if (this.#picture && state === this.#drawnFor) return this.#picture;
    const [anchor, focused] = [this.#picture?.anchor, focusedKey()];
    this.#drawnFor = state;
    this.#picture = new Picture(this.#subject, this.element.clientWidth);
    fill(this.element, this.#picture.element);
    if (anchor) this.#picture.holdAt(anchor);
    else focusKey(focused);
    return this.#picture;
  }
}
