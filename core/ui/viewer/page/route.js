// The URL's fragment holds all that is on screen, as #/view?name=value.

/** @typedef {Record<string, string>} Params */
/** @typedef {Record<string, string | number | undefined>} Changes */

export function currentRoute() {
  const [view, query] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/s);
  return { view: view || 'overview', params: Object.fromEntries(new URLSearchParams(query)) };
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
