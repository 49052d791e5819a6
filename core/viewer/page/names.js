// Short names for ids and rows.

/** @import { Row } from './answers.js' */

/** @param {string} id */
export function kindOf(id) {
  return id.slice(0, id.indexOf(':'));
}

/**
 * Returns a file's name without its folders and extension; an index file goes by its folder.
 * @param {string} path
 */
export function baseName(path) {
  return path.replace(/(\/index)?\.[^./]*$/, '').replace(/^.*\//s, '');
}

/** @param {Pick<Row, 'id'> & Partial<Row>} row */
export function labelOf({ id, name, parent }) {
  const kind = kindOf(id);
  const rest = id.slice(kind.length + 1);
  if (kind === 'symbol' && name) return parent ? `${parent}.${name}` : name;
  if (kind !== 'symbol' && kind !== 'statement' && kind !== 'file') return rest;
  // What comes before the last two names is a package or a folder.
  const [head] = rest.split(/[( @![]/);
  const folders = head.lastIndexOf('/') + 1;
  return rest.slice(folders || head.length - (head.match(/[^.]*\.?[^.]*$/)?.[0].length ?? 0));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
