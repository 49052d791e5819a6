// Shows the view that the URL names.
//
// A view (view.d.ts) asks the tools a question and returns a scene. The rest of the URL says how that scene is looked
// at, and changes with no new answer: the scene redraws its picture, and the dock shows what is selected. Meanwhile
// watch.js checks whether the answers still hold, and the strip in status.js says so.

import { call, post } from './api.js';
import { hideDock, showDock } from './dock.js';
import { byId, fill, focusedKey, focusKey, html } from './dom.js';
import { countLinesIn } from './links.js';
import { currentQuestion, currentRoute, href } from './route.js';
import { Status } from './status.js';
import { changes } from './views/changes.js';
import { code } from './views/code.js';
import { data } from './views/data.js';
import { impact } from './views/impact.js';
import { overview } from './views/overview.js';
import { servesOthers, watch } from './watch.js';
import { failure, loading, retryDeferred, searchBox } from './widgets.js';

/** @import { Asked, Scene, Stage, View } from './view.js' */

/** @type {Map<string, [title: string, view: View]>} */
const VIEWS = new Map([
  ['overview', ['Overview', overview]],
  ['impact', ['Impact', impact]],
  ['code', ['Code', code]],
  ['changes', ['My changes', changes]],
  ['data', ['Data', data]],
]);

/** @type {string[]} */
const projects = await post('projects').catch(() => []); // the view then says that the server is gone
const status = new Status(() => void navigate(true));
/** @type {{question: string, scene?: Scene, asked?: Asked[]}} */
let showing = { question: '' };

/** @param {boolean} again Whether to ask anew even if the question is the same. */
async function navigate(again) {
  const { view, params } = currentRoute();
  const question = currentQuestion();
  const focused = focusedKey();
  const isNew = again || question !== showing.question;
  const scrolled = history.state?.scrolled ?? 0;
  if (isNew) {
    const mine = (showing = { question });
    const [title, show] = VIEWS.get(view) ?? ['Overview', overview];
    document.title = `${params.target ?? title} · Cascade`;
    if (!again) drawNavigation(view);
    hideDock();
    Object.assign(mine, await load(show, () => mine === showing));
    if (mine !== showing) return;
  }
  if (!showing.scene) return; // it is still loading, and will look at the URL then
  showDock(showing.scene);
  showing.scene.look?.();
  if (isNew && scrolled) scrollTo(0, scrolled);
  rememberScroll();
  // The keyboard stays where it was when its control has been drawn again.
  if (document.activeElement === document.body && !focusKey(focused)) byId('view').focus({ preventScroll: true });
}

/**
 * Returns nothing if the user has moved on meanwhile.
 * @param {View} show
 * @param {() => boolean} wanted
 */
async function load(show, wanted) {
  const main = fill(byId('view'), loading('Checking the saved files… A first analysis takes some seconds.'));
  main.setAttribute('aria-busy', 'true');
  scrollTo(0, 0);
  status.clear();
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
      if (wanted()) countLinesIn(response.basis.generation);
      return response.answer;
    },
    limitsOf: (tool) => asked.flatMap(({ name, response }) => (name === tool && response?.limits) || []),
  };
  const [scene, isStranger] = await Promise.all([show(stage).catch(wayOn), servesOthers(projects).catch(() => false)]);
  if (isStranger) return location.reload();
  if (!wanted()) return undefined;
  fill(main, scene.content).removeAttribute('aria-busy');
  status.show(asked.flatMap(({ response }) => response ?? []));
  return { scene, asked };
}

/**
 * @param {unknown} error
 * @returns {Scene}
 */
function wayOn(error) {
  return {
    content: [
      failure(error),
      html('div', { class: 'toolbar' },
        html('button', { click: () => void navigate(true) }, 'Try again'),
        html('a', { href: href(currentRoute().view) }, 'Start this view afresh')),
    ],
  };
}

/** The browser cannot restore the position itself, since a view is empty until its answer comes. */
function rememberScroll() {
  if (showing.scene && showing.question === currentQuestion()) history.replaceState({ scrolled: scrollY }, '');
}

/** @param {string} current */
function drawNavigation(current) {
  const { params } = currentRoute();
  const query = current === 'code' ? params.query : '';
  const focused = focusedKey();
  fill(byId('nav'), [...VIEWS].map(([view, [title]]) =>
    html('a', { href: href(view), 'aria-current': view === current && 'page', 'data-key': `view ${view}` }, title)));
  fill(byId('search'), searchBox('Find anything by name', query, (text) => href('code', { query: text })));
  focusKey(focused);
  const picker = byId('project').querySelector('select');
  if (picker) picker.value = params.project;
}

function onRoute() {
  const { view, params } = currentRoute();
  const project = projects.length > 1 ? projects[0] : '';
  if (projects.length && params.project && !projects.includes(params.project)) {
    // The rest of the URL would name things of the project that is not served.
    history.replaceState(null, '', href(view, { project }));
  } else if (project && !params.project) {
    history.replaceState(null, '', href(view, { ...params, project }));
  }
  void navigate(false);
}

fill(byId('project'), projects.length < 2 ? projects : html('select', {
  'aria-label': 'Project',
  change: (event) => (location.hash = href(currentRoute().view, { project: event.target.value })),
}, projects.map((name) => html('option', { value: name }, name))));

history.scrollRestoration = 'manual';
addEventListener('hashchange', onRoute);
addEventListener('scrollend', rememberScroll);
addEventListener('click', rememberScroll, { capture: true });
addEventListener('resize', () => showing.scene?.look?.());
onRoute();

void watch(projects, () => showing.asked, (finding) => {
  if (finding.state === 'other-projects') return location.reload();
  if (finding.state === 'mended') return void navigate(true);
  status.mark(finding);
  if (finding.state !== 'unknown') retryDeferred();
});
