// The panel at the foot of the window, which shows what the URL selects.

import { byId, fill, html } from './dom.js';
import { placeName } from './links.js';
import { change, currentRoute, NO_SELECTION } from './route.js';
import { siteOf, sourceAt } from './source.js';

/** @import { Details, Scene } from './view.js' */

/** @type {{scene: Scene, selection: string, details?: Details, source: HTMLElement, place?: string} | undefined} */
let shown;
/** @type {Element | null} Where the keyboard was before it came here. */
let cameFrom = null;

const dock = byId('dock');
const closeButton = html('button', { click: close, title: 'Escape' }, 'Close');

/** A picture is drawn again when the window's size changes, so what opened the panel may have been replaced. */
function opener() {
  const key = cameFrom?.getAttribute('data-key');
  return key && !cameFrom?.isConnected ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : cameFrom;
}

function goBack() {
  const element = opener();
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
}

function close() {
  if (dock.contains(document.activeElement)) goBack();
  change(NO_SELECTION);
}

addEventListener('keydown', (event) => {
  if (dock.hidden) return;
  if (event.key === 'Escape') close();
  // The panel follows what opened it in the order of Tab, however much lies between them on the page.
  if (event.key !== 'Tab' || event.target !== (event.shiftKey ? closeButton : opener())) return;
  event.preventDefault();
  if (event.shiftKey) goBack();
  else closeButton.focus();
});

export function hideDock() {
  shown = undefined;
  fill(dock).hidden = true;
}

/**
 * A place that is chosen within the panel replaces only its source, so that a path stays as it is.
 * @param {Scene} scene
 */
export function showDock(scene) {
  const { params } = currentRoute();
  const site = siteOf(params);
  const selection = JSON.stringify([params.select, params.link]);
  const place = JSON.stringify([site]);
  const hasKeyboard = dock.contains(document.activeElement);
  if (!hasKeyboard) cameFrom = document.activeElement;
  markCurrent('data-select', params.select);
  markCurrent('data-at', params.at);
  if (shown?.scene !== scene || shown.selection !== selection || (!shown.details && shown.place !== place)) {
    const details = scene.details?.();
    if (!details && !site) return hideDock();
    shown = { scene, selection, details, source: html('div', { class: 'pane' }) };
    const title = details?.title ?? (site && placeName(site.file));
    const aside = details?.content && html('div', { class: 'pane aside' }, details.content);
    fill(dock,
      html('div', { class: 'dock-head' }, closeButton, html('h2', {}, title)),
      html('div', { class: 'dock-body' }, aside, shown.source)).hidden = false;
  }
  if (shown.place !== place) fill(shown.source, site ? sourceAt(site) : shown.details?.source?.());
  shown.place = place;
  if (hasKeyboard && !dock.contains(document.activeElement)) dock.focus();
}

/**
 * Marks the links that lead to what is open.
 * @param {string} attribute
 * @param {string | undefined} value
 */
function markCurrent(attribute, value) {
  for (const link of document.querySelectorAll(`a[${attribute}]`)) {
    link.ariaCurrent = link.getAttribute(attribute) === value ? 'true' : null;
  }
}
