// Builds elements. Strings only ever become text nodes or attribute values.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | ReadonlyArray<Leaf | ReadonlyArray<Leaf>>} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] A function is a listener for the event of that name.
 * @param {...Content} content
 */
export function html(tag, attributes = {}, ...content) {
  return build(document.createElement(tag), attributes, content);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Content} content
 */
export function svg(tag, attributes = {}, ...content) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function build(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  return fill(element, ...content);
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {...Content} content
 */
export function fill(element, ...content) {
  element.replaceChildren();
  for (const leaf of content.flat(2)) {
    if (leaf instanceof Node) element.append(leaf);
    else if (leaf || leaf === 0) element.append(String(leaf));
  }
  return element;
}

/** @param {string} id An id that index.html has. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Returns the `data-key` of what has the keyboard, by which it is found once it has been drawn again.
 * @returns {string}
 */
export function focusedKey() {
  return document.activeElement?.getAttribute('data-key') ?? '';
}

/**
 * Gives the keyboard to the element with this `data-key`, and reports whether there is one.
 * @param {string} key
 */
export function focusKey(key) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  return element !== null;
}
