// Shows the view that the URL names.

import { call, post } from './api.js';
import { hideDock, showDock } from './dock.js';
import { byId, fill, html } from './dom.js';
import { currentRoute, href } from './route.js';
import { Status } from './status.js';
import { changes } from './views/changes.js';
import { code } from './views/code.js';
import { data } from './views/data.js';
import { impact } from './views/impact.js';
import { overview } from './views/overview.js';
import { watch } from './watch.js';
import { failure, loading, searchBox } from './widgets.js';

/** @import { Asked, Scene, Stage, View } from './view.js' */

/** @type {Map<string, [title: string, view: View]>} */
const VIEWS = new Map([
  ['overview', ['Overview', overview]],
  ['impact', ['Impact', impact]],
  ['code', ['Code', code]],
  ['changes', ['My changes', changes]],
  ['data', ['Data', data]],
]);

/** These change how a scene is looked at, and need no new answer. */
const LOOKS = ['select', 'link', 'at', 'of', 'open'];

const status = new Status(() => void navigate(true));
/** @type {{question: string, scene?: Scene, asked?: Asked[]}} */
let showing = { question: '' };

/** @param {boolean} again Whether to ask anew even if the question is the same. */
async function navigate(again) {
  const { view, params } = currentRoute();
  const question = JSON.stringify([view, Object.entries(params).filter(([name]) => !LOOKS.includes(name))]);
  const focused = document.activeElement?.getAttribute('data-key');
  const isNew = again || question !== showing.question;
  const scrolled = history.state?.scrolled ?? 0;
  if (isNew) {
    const mine = (showing = { question });
    const [title, show] = VIEWS.get(view) ?? ['Overview', overview];
    document.title = `${params.target ?? title} · Cascade`;
    drawNavigation(view);
    hideDock();
    const loaded = await load(show, () => mine === showing);
    if (!loaded) return;
    Object.assign(showing, loaded);
  }
  if (!showing.scene) return; // it is still loading, and will look at the URL then
  showing.scene.look?.();
  showDock(showing.scene);
  if (isNew) scrollTo(0, scrolled);
  rememberScroll();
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
  /** @type {Asked[]} */
  const asked = [];
  /** @type {Stage} */
  const stage = {
    params: currentRoute().params,
    ask: async (name, args) => {
      const response = await call(name, args).catch((error) => {
        asked.push({ name, args, error });
        throw error;
      });
      asked.push({ name, args, response });
      return response.answer;
    },
    limitsOf: (tool) => asked.flatMap(({ name, response }) => (name === tool && response?.limits) || []),
  };
  /** @type {Scene} */
  const scene = await show(stage).catch((error) => ({
    content: [failure(error), html('div', { class: 'toolbar' },
      html('button', { click: () => void navigate(true) }, 'Try again'), html('a', { href: href(currentRoute().view) }, 'Start this view afresh'))],
  }));
  if (!wanted()) return undefined;
  fill(main, scene.content).removeAttribute('aria-busy');
  status.reset(asked.flatMap(({ response }) => response ?? []));
  return { scene, asked };
}

/** The browser cannot restore the position itself, since a view is empty until its answer comes. */
function rememberScroll() {
  if (showing.scene) history.replaceState({ scrolled: scrollY }, '');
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
  const { params } = currentRoute();
  fill(byId('nav'), [...VIEWS].map(([view, [title]]) =>
    html('a', { href: href(view), 'aria-current': view === current && 'page', 'data-key': `view ${view}` }, title)));
  fill(byId('search'), searchBox('Find a column, route, class or file', current === 'code' ? params.query : '', (query) => href('code', { query })));
  const picker = byId('project').querySelector('select');
  if (picker) picker.value = params.project;
}

/** @type {string[]} */
const projects = await post('projects').catch(() => []); // the view then says that the server is gone
fill(byId('project'), projects.length < 2 ? projects : html('select', {
  'aria-label': 'Project',
  change: (event) => (location.hash = href(currentRoute().view, { project: event.target.value })),
}, projects.map((name) => html('option', { value: name }, name))));

function onRoute() {
  const { view, params } = currentRoute();
  const project = projects.length > 1 ? projects[0] : '';
  // The rest of a URL for a project that is not served would name things of that project.
  if (projects.length && params.project && !projects.includes(params.project)) history.replaceState(null, '', href(view, { project }));
  else if (project && !params.project) history.replaceState(null, '', href(view, { ...params, project }));
  void navigate(false);
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', onRoute);
addEventListener('scrollend', rememberScroll);
addEventListener('click', rememberScroll, { capture: true });
addEventListener('resize', () => showing.scene?.look?.());
onRoute();

void watch(projects, () => showing.asked, (finding) => {
  if (finding.state === 'other-projects') location.reload();
  else if (finding.state === 'mended') void navigate(true);
  else if (finding.state === 'old') status.markOld();
  else status.markTrouble(finding.state === 'unknown' ? finding.reason : '');
});
