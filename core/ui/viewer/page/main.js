// Shows the view that the URL names.

import { call, post } from './api.js';
import { showDock } from './dock.js';
import { byId, fill, html } from './dom.js';
import { currentRoute, href } from './route.js';
import { Status } from './status.js';
import { changes } from './views/changes.js';
import { code } from './views/code.js';
import { data } from './views/data.js';
import { impact } from './views/impact.js';
import { overview } from './views/overview.js';
import { failure, loading } from './widgets.js';

/** @import { Response } from './answers.js' */
/** @import { Scene, Stage, View } from './view.js' */

/** @type {Map<string, [title: string, view: View]>} */
const VIEWS = new Map([
  ['overview', ['Overview', overview]],
  ['impact', ['Impact', impact]],
  ['code', ['Code', code]],
  ['changes', ['My changes', changes]],
  ['data', ['Data', data]],
]);

/** These change how a scene is looked at, and need no new answer. */
const LOOKS = ['select', 'link', 'at', 'open'];

const status = new Status(() => void navigate(true));
/** @type {{question: string, scene?: Scene}} */
let showing = { question: '' };

/** @param {boolean} again Whether to ask anew even if the question is the same. */
async function navigate(again) {
  const { view, params } = currentRoute();
  const question = JSON.stringify([view, Object.entries(params).filter(([name]) => !LOOKS.includes(name))]);
  const focused = document.activeElement?.getAttribute('data-key');
  if (again || question !== showing.question) {
    const mine = (showing = { question });
    const [title, show] = VIEWS.get(view) ?? ['Overview', overview];
    document.title = `${params.target ?? title} · Cascade`;
    drawNavigation(view);
    const scene = await load(show, () => mine === showing);
    if (!scene) return;
    showing.scene = scene;
  }
  showing.scene?.look?.();
  showDock(showing.scene);
  restoreFocus(focused);
}

/**
 * Returns nothing if the user has moved on meanwhile.
 * @param {View} show
 * @param {() => boolean} wanted
 */
async function load(show, wanted) {
  const main = fill(byId('view'), loading());
  main.setAttribute('aria-busy', 'true');
  /** @type {Response<unknown>[]} */
  const responses = [];
  /** @type {Stage} */
  const stage = {
    params: currentRoute().params,
    ask: async (name, args) => {
      const response = await call(name, args);
      responses.push(response);
      return response.answer;
    },
  };
  /** @type {Scene} */
  const scene = await show(stage).catch((error) => ({
    content: [failure(error), html('button', { click: () => void navigate(true) }, 'Try again')],
  }));
  if (!wanted()) return undefined;
  fill(main, scene.content).removeAttribute('aria-busy');
  status.reset(responses);
  return scene;
}

/**
 * Keeps the keyboard where it was when its control has been drawn again.
 * @param {string | null | undefined} key
 */
function restoreFocus(key) {
  if (document.activeElement !== document.body) return;
  const again = key ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  (again instanceof HTMLElement || again instanceof SVGElement ? again : byId('view')).focus({ preventScroll: true });
}

/** @param {string} current */
function drawNavigation(current) {
  fill(byId('nav'), [...VIEWS].map(([view, [title]]) =>
    html('a', { href: href(view), 'aria-current': view === current && 'page', 'data-key': `view ${view}` }, title)));
  const picker = byId('project').querySelector('select');
  if (picker) picker.value = currentRoute().params.project;
}

/** @type {string[]} */
const projects = await post('projects').catch(() => []); // the view then says that the server is gone
fill(byId('project'), projects.length < 2 ? projects : html('select', {
  'aria-label': 'Project',
  change: (event) => (location.hash = href(currentRoute().view, { project: event.target.value })),
}, projects.map((name) => html('option', { value: name }, name))));

function onRoute() {
  const { view, params } = currentRoute();
  if (projects.length > 1 && !params.project) history.replaceState(null, '', href(view, { ...params, project: projects[0] }));
  void navigate(false);
}
addEventListener('hashchange', onRoute);
onRoute();
