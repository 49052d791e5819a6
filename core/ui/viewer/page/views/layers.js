// Sorts the rows of impact and flow into the layers of a picture.

import { baseName, kindOf, labelOf } from '../names.js';
import { observation } from '../widgets.js';

/** @import { Link, Row, Walk } from '../answers.js' */
/** @import { Connection, Item, Layer, Tone } from '../picture/fold.js' */

/** Call chains longer than this share their last column. */
const CODE_COLUMNS = 4;

/**
 * @param {Walk[]} walks What impact and flow say of one target.
 * @returns {Map<string, Row>}
 */
export function rowsOf(walks) {
  const lists = walks.flatMap((walk) =>
    [walk.screens, walk.endpoints, walk.entries, walk.symbols, walk.statements, walk.tables, walk.columns]);
  return new Map([...lists.flatMap((list) => list?.rows ?? []), walks[0].target].map((row) => [row.id, row]));
}

/**
 * @param {Walk[]} walks
 * @param {boolean} withCode Whether to draw every method, or step over them.
 * @returns {{layers: Layer[], connections: Connection[], links: Link[]}}
 */
export function arrange(walks, withCode) {
  const { target } = walks[0];
  const rows = rowsOf(walks);
  const links = walks
    .flatMap((walk) => (withCode ? walk.links : walk.bridges)?.rows ?? [])
    .filter(({ from, to }) => rows.has(from) && rows.has(to));
  /** @type {(...kinds: string[]) => Row[]} */
  const ofKind = (...kinds) => [...rows.values()].filter((row) => kinds.includes(kindOf(row.id)));
  /** @type {(title: string, some: Row[]) => Layer} */
  const layer = (title, some) => ({ title, items: some.map((row) => itemOf(row, row === target)) });
  /** @type {(title: string, some: Row[]) => Layer[]} */
  const codeLayers = (title, some) =>
    byDepth(some, links).map((column, i) => layer(i ? `${'›'.repeat(i)} ${title}` : title, column));

  const code = ofKind('symbol', 'file').filter((row) => withCode || row === target);
  const serverSide = below(ofKind('endpoint', 'entry'), links);
  const aboveEndpoints = below(ofKind('endpoint'), links.map((link) => ({ ...link, from: link.to, to: link.from })));
  const onScreens = below(ofKind('screen'), links);
  const isClient = (/** @type {Row} */ { id }) => !serverSide.has(id) && (aboveEndpoints.has(id) || onScreens.has(id));

  return {
    links,
    connections: links.map((link) => ({ ...link, tone: toneOfLink(link, rows) })),
    layers: [
      layer('Screens', ofKind('screen')),
      ...codeLayers('Client code', code.filter(isClient)),
      layer(ofKind('entry').length ? 'Endpoints and entries' : 'Endpoints', ofKind('endpoint', 'entry')),
      ...codeLayers('Code', code.filter((row) => !isClient(row))),
      layer('Statements', ofKind('statement')),
      ofKind('column').length
        ? withTables(layer('Columns', ofKind('column')), ofKind('table'))
        : layer('Tables', ofKind('table')),
    ],
  };
}

/**
 * A table is drawn among the columns where they do not speak for it, and does not count as one.
 * @param {Layer} columns
 * @param {Row[]} tables
 * @returns {Layer}
 */
function withTables({ title, items }, tables) {
  const spokenFor = new Set(items.map((item) => item.group));
  const whole = tables
    .filter((table) => table.access?.includes('delete') || !spokenFor.has(labelOf(table)))
    .map((table) => ({ ...itemOf(table, false), short: '(whole rows)', uncounted: true }));
  return { title, items: [...whole, ...items] };
}

/**
 * Returns each id that links lead to from the starts, with the fewest links needed.
 * @param {Row[]} starts
 * @param {Link[]} links
 */
function below(starts, links) {
  const leaving = Map.groupBy(links, (link) => link.from);
  const depths = new Map(starts.map((row) => [row.id, 0]));
  for (const [id, depth] of depths) {
    for (const { to } of leaving.get(id) ?? []) if (!depths.has(to)) depths.set(to, depth + 1);
  }
  return depths;
}

/**
 * Puts callers to the left of what they call.
 * @param {Row[]} code
 * @param {Link[]} links
 */
function byDepth(code, links) {
  const depths = new Map(code.map((row) => [row.id, 0]));
  const inner = links.filter(({ from, to }) => depths.has(from) && depths.has(to));
  for (let round = 1; round < CODE_COLUMNS; round++) {
    for (const { from, to } of inner) if ((depths.get(from) ?? 0) >= round - 1) depths.set(to, round);
  }
  return Array.from({ length: CODE_COLUMNS }, (_, depth) => code.filter((row) => depths.get(row.id) === depth))
    .filter((column) => column.length);
}

/**
 * @param {Row} row
 * @param {boolean} focus
 * @returns {Item}
 */
function itemOf(row, focus) {
  const group = focus ? '' : groupOf(row);
  const label = labelOf(row);
  const repeatsGroup = label.startsWith(`${group}.`) && kindOf(row.id) !== 'file';
  return {
    id: row.id, label, group, focus,
    short: repeatsGroup ? label.slice(group.length + 1) : label,
    hint: [row.access?.join(' and '), row.grade].filter(Boolean).join(', '),
    tone: toneOfRow(row),
    observation: observation(row),
  };
}

/** @param {Row} row */
function groupOf(row) {
  const name = row.id.slice(row.id.indexOf(':') + 1);
  switch (kindOf(row.id)) {
    case 'screen':
      return name.replace(/^view:/, '').match(/^\/?[^/ ]+/)?.[0] ?? '/';
    case 'column': {
      // The table's name may start like the column's, as in auth.identities.id.
      const at = name.lastIndexOf(`.${row.name}`);
      return at < 0 ? name : name.slice(0, at) + name.slice(at + 1 + row.name.length);
    }
    case 'table':
      return name;
    default:
      return baseName(row.file ?? '');
  }
}

/**
 * @param {Row | undefined} row
 * @returns {Tone}
 */
function toneOfRow(row) {
  if (!row?.access?.length) return 'neutral';
  return row.access.some((access) => access === 'write' || access === 'delete') ? 'write' : 'read';
}

/**
 * A link has the colour of the access that it makes or leads to.
 * @param {Link} link
 * @param {Map<string, Row>} rows
 * @returns {Tone}
 */
function toneOfLink(link, rows) {
  if (link.type === 'reads') return 'read';
  return link.type === 'writes' || link.type === 'deletes' ? 'write' : toneOfRow(rows.get(link.to));
}
