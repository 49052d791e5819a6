// Keeps a picture readable by folding long layers into groups, and bundling their links.

/**
 * @typedef {'read' | 'write' | 'neutral'} Tone
 * @typedef {{id: string, label: string, group: string, tone: Tone, alone?: string, hint?: string, focus?: boolean}} Item `alone` labels it where no heading names its group.
 * @typedef {{title: string, items: Item[], total?: number}} Layer
 * @typedef {{from: string, to: string, grade: string, tone: Tone}} Connection
 *
 * @typedef {object} Box One item, or several folded into one.
 * @property {string} key An item's id, or what to open to unfold the box.
 * @property {string} label
 * @property {string} group The heading that it stands under; empty for none.
 * @property {Item[]} items
 * @property {boolean} folded
 * @property {string} [unfoldedFrom] The key of the box that it came out of.
 *
 * @typedef {{title: string, total: number, boxes: Box[]}} Column
 * @typedef {{from: Box, to: Box, grade: string, tone: Tone, connections: Connection[]}} Bundle
 */

const ROWS = 28;
const GRADES = ['HEURISTIC', 'SOUND_SET', 'EXACT'];

/**
 * @param {Layer} layer
 * @param {Set<string>} open The keys of the boxes that the user unfolded.
 * @returns {Column}
 */
export function foldLayer({ title, items, total = items.length }, open) {
  const single = (/** @type {Item} */ item) => ({ key: item.id, label: item.label, group: item.group === item.label ? '' : item.group, items: [item], folded: false });
  if (items.length <= ROWS) return { title, total, boxes: items.map(single) };

  const folded = (/** @type {string} */ key, /** @type {string} */ label, /** @type {Item[]} */ members) => ({ key, label, group: '', items: members, folded: true });
  const rest = `${title}:`;
  const groups = [...Map.groupBy(items.filter((item) => !item.focus), (item) => item.group)]
    .sort(([, a], [, b]) => Number(toneOf(b) === 'write') - Number(toneOf(a) === 'write') || b.length - a.length);
  const hidden = groups.length > ROWS && !open.has(rest) ? groups.splice(ROWS - 1) : [];
  const boxes = items.filter((item) => item.focus).map(single);
  for (const [name, members] of groups) {
    if (name === '') boxes.push(...members.map(single));
    else if (open.has(rest + name)) boxes.push(...members.map((item) => ({ ...single(item), group: name, unfoldedFrom: rest + name })));
    else if (members.length === 1) boxes.push({ ...single(members[0]), label: members[0].alone ?? members[0].label, group: '' });
    else boxes.push(folded(rest + name, name, members));
  }
  if (hidden.length) boxes.push(folded(rest, `${hidden.length} more groups`, hidden.flatMap(([, members]) => members)));
  return { title, total, boxes };
}

/**
 * A write is never hidden behind a read.
 * @param {{tone: Tone}[]} things
 * @returns {Tone}
 */
export function toneOf(things) {
  return /** @type {Tone[]} */ (['write', 'read']).find((tone) => things.some((thing) => thing.tone === tone)) ?? 'neutral';
}

/**
 * Returns one bundle for each pair of boxes that connections join.
 * @param {Column[]} columns
 * @param {Connection[]} connections
 * @returns {Bundle[]}
 */
export function bundle(columns, connections) {
  const boxOf = new Map(columns.flatMap((column) => column.boxes).flatMap((box) => box.items.map((item) => [item.id, box])));
  /** @type {Map<string, Bundle>} */
  const bundles = new Map();
  for (const connection of connections) {
    const from = boxOf.get(connection.from);
    const to = boxOf.get(connection.to);
    if (!from || !to || from === to) continue;
    const key = `${from.key}\n${to.key}`;
    const found = bundles.get(key) ?? { from, to, grade: connection.grade, tone: connection.tone, connections: [] };
    found.connections.push(connection);
    found.tone = toneOf([found, connection]);
    if (GRADES.indexOf(connection.grade) > GRADES.indexOf(found.grade)) found.grade = connection.grade;
    bundles.set(key, found);
  }
  return [...bundles.values()];
}
