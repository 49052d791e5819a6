// The panel at the foot of the window, which shows what the URL selects.

import { byId, fill, html } from './dom.js';
import { change, currentRoute } from './route.js';
import { sourceAround } from './source.js';

/** @import { Details, Scene } from './view.js' */

function close() {
  change({ select: '', link: '', at: '' });
}

addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !byId('dock').hidden) close();
});

/** @param {Scene | undefined} scene */
export function showDock(scene) {
  const details = placeDetails() ?? scene?.details?.();
  const dock = byId('dock');
  dock.hidden = !details;
  fill(dock, details && [
    html('div', { class: 'dock-head' }, html('h2', {}, details.title), html('button', { click: close, title: 'Escape' }, 'Close')),
    html('div', { class: 'dock-body', tabindex: 0 }, details.content),
  ]);
}

/** @returns {Details | undefined} */
function placeDetails() {
  const [, line, file] = currentRoute().params.at?.match(/^(\d+):(.+)$/s) ?? [];
  return file ? { title: `${file}:${line}`, content: sourceAround(file, Number(line)) } : undefined;
}
