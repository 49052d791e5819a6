// The URL's fragment holds all that is on screen, as #/view?name=value.

/** @typedef {Record<string, string>} Params */
/** @typedef {Record<string, string | number | undefined>} Changes */

/** Drops the place whose source is open. */
export const NO_PLACE = { at: '', of: '', seen: '' };

/** Drops all that the panel shows. */
export const NO_SELECTION = { ...NO_PLACE, select: '', link: '' };

/** Drops how an answer was looked at: its selection, its unfolded groups and the settings of its list. */
export const NO_LOOKS = { ...NO_SELECTION, open: '', filter: '', only: '', order: '' };

export function currentRoute() {
  const [view, query] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/s);
  return { view: view || 'overview', params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Returns the part of the URL that needs a new answer when it changes. */
export function currentQuestion() {
  const { view, params } = currentRoute();
  return JSON.stringify([view, Object.entries(params).filter(([name]) => !Object.hasOwn(NO_LOOKS, name))]);
}

/**
 * Returns the URL of a view of the current project.
 * @param {string} view
 * @param {Changes} [params]
 */
export function href(view, params = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ project: currentRoute().params.project, ...params })) {
    if (value) query.set(name, String(value));
  }
  return `#/${view}${query.size ? `?${query}` : ''}`;
}

/**
 * Returns the current URL with some parameters changed; an empty value removes one.
 * @param {Changes} changes
 */
export function hrefWith(changes) {
  const { view, params } = currentRoute();
  return href(view, { ...params, ...changes });
}

/** @param {Changes} changes */
export function change(changes) {
  location.hash = hrefWith(changes);
}

/**
 * Notes in the URL what is already on screen, without a step in the history.
 * @param {Changes} changes
 */
export function amend(changes) {
  history.replaceState(history.state, '', hrefWith(changes));
}
