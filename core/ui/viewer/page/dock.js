// The panel at the foot of the window, which shows what the URL selects.

import { byId, fill, html } from './dom.js';
import { change, currentRoute } from './route.js';
import { sourceAt } from './source.js';

/** @import { Details, Scene } from './view.js' */

/** @type {{scene: Scene, selection: string, details?: Details, source: HTMLElement} | undefined} */
let shown;
/** @type {Element | null} Where the keyboard was before it came here. */
let cameFrom = null;

const isOpen = () => !byId('dock').hidden;

function goBack() {
  if (cameFrom instanceof HTMLElement || cameFrom instanceof SVGElement) cameFrom.focus({ preventScroll: true });
}

function close() {
  if (byId('dock').contains(document.activeElement)) goBack();
  change({ select: '', link: '', at: '', of: '' });
}

addEventListener('keydown', (event) => {
  if (!isOpen()) return;
  if (event.key === 'Escape') close();
  // The panel follows what opened it in the order of Tab, however much lies between them on the page.
  const entrance = byId('dock').querySelector('button');
  if (event.key !== 'Tab' || event.target !== (event.shiftKey ? entrance : cameFrom)) return;
  event.preventDefault();
  if (event.shiftKey) goBack();
  else entrance?.focus();
});

export function hideDock() {
  shown = undefined;
  fill(byId('dock')).hidden = true;
}

/**
 * A place that is chosen within the panel replaces only its source, so that a path stays as it is.
 * @param {Scene} scene
 */
export function showDock(scene) {
  const { select, link, at, of } = currentRoute().params;
  const [, line, file] = at?.match(/^(\d+):(.+)$/s) ?? [];
  const selection = JSON.stringify([select, link]);
  if (!byId('dock').contains(document.activeElement)) cameFrom = document.activeElement;
  if (shown?.scene !== scene || shown.selection !== selection || !shown.details) {
    const details = scene.details?.();
    if (!details && !file) return hideDock();
    shown = { scene, selection, details, source: html('div', { class: 'pane' }) };
    fill(byId('dock'),
      html('div', { class: 'dock-head' }, html('button', { click: close, title: 'Escape' }, 'Close'), html('h2', {}, details?.title ?? `${file}:${line}`)),
      html('div', { class: 'dock-body' }, details?.content && html('div', { class: 'pane aside' }, details.content), shown.source)).hidden = false;
  }
  fill(shown.source, file ? sourceAt({ id: of, file, line: Number(line) }) : shown.details?.source?.());
  for (const hop of byId('dock').querySelectorAll('a.place')) {
    if (hop instanceof HTMLAnchorElement) hop.ariaCurrent = String(hop.hash === location.hash);
  }
}
