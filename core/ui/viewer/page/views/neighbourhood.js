// The picture and the list of one thing between what points at it and what it points at.

import { change, NO_LOOKS } from '../route.js';
import { board } from './board.js';

/** @import { Connection, Layer } from '../picture/fold.js' */
/** @import { Lines } from '../picture/legend.js' */
/** @import { Changes } from '../route.js' */
/** @import { Section } from './list.js' */

/**
 * @template {{from: string, to: string}} Relation
 * @typedef {object} Neighbourhood
 * @property {string} centre
 * @property {[before: string, centre: string, after: string]} titles
 * @property {Relation[]} relations
 * @property {(id: string) => string} labelOf
 * @property {(id: string) => Changes} leadsTo What makes a neighbour the centre.
 * @property {(relations: Relation[]) => string} describe Says how one neighbour is related.
 * @property {(relation: Relation) => boolean} [isDashed]
 * @property {Lines} [lines]
 */

/**
 * @template {{from: string, to: string}} Relation
 * @param {Neighbourhood<Relation>} neighbourhood
 */
export function neighbourhood({ centre, titles, relations, labelOf, leadsTo, describe, isDashed, lines = [] }) {
  const before = Map.groupBy(relations.filter(({ from, to }) => to === centre && from !== centre), ({ from }) => from);
  const after = Map.groupBy(relations.filter(({ from }) => from === centre), ({ to }) => to);
  const goTo = (/** @type {string} */ id) => ({ ...NO_LOOKS, ...leadsTo(id) });

  // What lies on both sides gets two boxes, told apart by the layer in front of the id.
  /** @type {Layer[]} */
  const layers = [[...before.keys()], [centre], [...after.keys()]].map((ids, layer) =>
    ({ title: titles[layer], items: ids.map((id) => ({ id: layer + id, label: labelOf(id), focus: layer === 1 })) }));
  /** @type {(from: string, to: string, some: Relation[]) => Connection} */
  const connect = (from, to, some) =>
    ({ from, to, grade: isDashed && some.every(isDashed) ? 'SOUND_SET' : 'EXACT', tone: 'neutral' });
  const connections = [
    ...[...before].map(([id, some]) => connect(`0${id}`, `1${centre}`, some)),
    ...[...after].map(([id, some]) => connect(`1${centre}`, `2${id}`, some)),
  ];
  /** @type {(title: string, side: Map<string, Relation[]>) => Section} */
  const section = (title, side) =>
    [title, [...side].map(([id, some]) => ({ id, label: labelOf(id), aside: describe(some), leadsTo: goTo(id) }))];

  return board({
    subject: {
      label: `Around ${labelOf(centre)}`, layers, connections,
      chooseItem: ({ id }) => change(goTo(id.slice(1))),
    },
    sections: [section(titles[0], before), section(titles[2], after)],
    lines,
    advice: 'Choose a box to put it in the middle.',
  });
}
