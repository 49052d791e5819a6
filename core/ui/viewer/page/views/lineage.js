// The picture of where a value comes from and goes: from form to column to page.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { baseName, labelOf } from '../names.js';
import { Canvas } from '../picture/canvas.js';
import { GRADE_MARKS, legend } from '../picture/legend.js';
import { saveAsSVG } from '../picture/save.js';
import { change, currentRoute } from '../route.js';
import { sourceAt, sourceOf } from '../source.js';
import { deferred, note, place, tags } from '../widgets.js';
import { heading } from './heading.js';
import { listOf } from './list.js';

/** @import { Key, Lineage, Page, Row, Site } from '../answers.js' */
/** @import { Connection, Item, Tone } from '../picture/fold.js' */
/** @import { Details, Scene, Stage } from '../view.js' */
/** @import { Entry } from './list.js' */

/**
 * @typedef {Entry & {group: string, short?: string, explain: string, node?: string, endpoint?: string}} Stop
 * A row of the answer. `short` labels it under its group's heading, `explain` names it to the tool, and `node` is what has its source.
 */

/**
 * @param {Stage} stage
 * @returns {Promise<Scene>}
 */
export async function lineage({ params: { target, mode }, ask }) {
  const answer = await ask('lineage', { target, mode, ...EVERYTHING });
  const stops = stopsOf(answer);
  const { id } = answer.target;
  const { layers, connections } = arrange(answer.target, stops);
  const canvas = new Canvas({
    label: `Lineage of ${id}`, layers, connections, chooseItem: (item) => change({ select: item.id, at: '', of: '' }),
  });
  const marks = legend([['write EXACT', 'comes from'], ['read EXACT', 'goes to'], ...GRADE_MARKS], 'Choose a box for every hop of the value.');
  const byId = new Map(Object.values(stops).flat().map((stop) => [stop.id, stop]));
  return {
    content: [
      heading(answer.target, () => 0,
        html('button', { click: () => saveAsSVG(canvas.draw().element, marks, labelOf(answer.target)) }, 'Save as SVG')),
      !connections.length && note('Cascade sees this value reach no request, response, page or column. Check the limits above, or try a lower floor.'),
      marks,
      html('div', { class: 'listed' }, listOf([
        ['Forms', stops.forms], ['Requests', stops.requests], ['From columns', stops.sources], ['Responses', stops.responses],
        ['Pages', stops.pages], ['Logs, messages and other outputs', stops.outputs], ['To columns', stops.copies],
        ['Fields', stops.fields], ['Not followed', stops.unfollowed],
      ]), canvas.element),
    ],
    look() {
      const { select } = currentRoute().params;
      const near = connections.filter(({ from, to }) => from === select || to === select).flatMap(({ from, to }) => [from, to]);
      canvas.draw().light([select], near.length && select !== id ? [new Set([...near, id])] : []);
    },
    details() {
      const { select } = currentRoute().params;
      const stop = byId.get(select);
      if (stop) return stopDetails(stop, id);
      return select === id ? { title: labelOf(answer.target), source: () => sourceOf(answer.target) } : undefined;
    },
  };
}

/** @param {Lineage} answer */
function stopsOf({ requests, responses, bindings, outputs, columns, fields, unfollowed }) {
  /** @type {(side: string, page?: Page<Key>) => Stop[]} */
  const keys = (side, page) => (page?.rows ?? []).map((row) => ({
    ...row, id: `${side} ${row.endpoint} ${row.path}`, label: `${labelOf({ id: row.endpoint })} · ${row.path || 'the whole body'}`,
    group: labelOf({ id: row.endpoint }), short: row.path || 'the whole body', explain: `${row.endpoint} ${row.path}`.trim(), node: row.endpoint,
  }));
  /** @type {(side: string, rows?: Site[]) => Stop[]} */
  const sites = (side, rows = []) => rows.map((row) => ({
    ...row, id: `${side} ${row.file}:${row.line} ${row.name ?? ''}`, group: baseName(row.file), explain: `${row.file}:${row.line}`,
    label: [`${row.file.replace(/^.*\//s, '')}:${row.line}`, row.name].filter(Boolean).join(' · '),
    short: [`line ${row.line}`, row.name].filter(Boolean).join(' · '),
  }));
  /** @type {(rows?: Row[]) => Stop[]} */
  const nodes = (rows = []) => rows.map((row) => ({ ...row, label: labelOf(row), group: '', explain: row.id, node: row.id }));
  return {
    forms: sites('form', bindings?.rows.filter((row) => row.kind === 'edits')),
    requests: keys('request', requests),
    sources: nodes(columns?.rows.filter((row) => row.direction === 'from')),
    responses: keys('response', responses),
    pages: sites('page', bindings?.rows.filter((row) => row.kind !== 'edits')),
    outputs: sites('output', outputs?.rows),
    copies: nodes(columns?.rows.filter((row) => row.direction !== 'from')),
    fields: nodes(fields?.rows),
    unfollowed: sites('unfollowed', unfollowed?.rows),
  };
}

/**
 * A line of a page hangs on the keys of the endpoint that it is reached through, or else on the target.
 * @param {Row} target
 * @param {ReturnType<typeof stopsOf>} stops
 */
function arrange(target, { forms, requests, sources, responses, pages, outputs, copies }) {
  /** @type {(stops: Stop[], tone: Tone) => Item[]} */
  const items = (stops, tone) => stops.map(({ id, label, short = label, group, derived }) =>
    ({ id, label: short, alone: label, group, tone, hint: derived ? `${label}, computed` : label }));
  /** @type {(stop: Stop, keys: Stop[]) => string[]} */
  const through = ({ endpoint }, keys) => keys.filter((key) => key.endpoint === endpoint).map((key) => key.id);
  /** @type {(from: string, to: string, stop: Stop, tone: Tone) => Connection} */
  const link = (from, to, { grade = 'EXACT' }, tone) => ({ from, to, grade, tone });
  /** @type {(stop: Stop, keys: Stop[]) => string[]} */
  const ends = (stop, keys) => (through(stop, keys).length ? through(stop, keys) : [target.id]);
  /** @type {Item} */
  const centre = { id: target.id, label: labelOf(target), hint: labelOf(target), group: '', tone: 'neutral', focus: true };
  return {
    layers: [
      { title: 'Forms', items: items(forms, 'write') },
      { title: sources.length ? 'Requests and columns' : 'Requests', items: items([...requests, ...sources], 'write') },
      { title: 'Value', items: [centre] },
      { title: outputs.length + copies.length ? 'Responses and outputs' : 'Responses', items: items([...responses, ...outputs, ...copies], 'read') },
      { title: 'Pages', items: items(pages, 'read') },
    ],
    connections: [
      ...forms.flatMap((stop) => ends(stop, requests).map((end) => link(stop.id, end, stop, 'write'))),
      ...[...requests, ...sources].map((stop) => link(stop.id, target.id, stop, 'write')),
      ...[...responses, ...outputs, ...copies].map((stop) => link(target.id, stop.id, stop, 'read')),
      ...pages.flatMap((stop) => ends(stop, responses).map((end) => link(end, stop.id, stop, 'read'))),
    ],
  };
}

/**
 * @param {Stop} stop
 * @param {string} target
 * @returns {Details}
 */
function stopDetails(stop, target) {
  const hops = async () => {
    const { answer } = await call('lineage', { target, explain: stop.explain, mode: currentRoute().params.mode, ...EVERYTHING });
    return html('ol', { class: 'hops' }, (answer.path?.rows ?? []).map((hop) => html('li', {},
      html('code', {}, hop.path || 'the value'), ' ', hop.holder, ' ', tags({ grade: hop.grade === 'EXACT' ? '' : hop.grade }),
      html('div', { class: 'note' }, hop.in && labelOf({ id: hop.in }), ' ', place(hop, { keep: true })))));
  };
  const { node, file = '', line = 1 } = stop;
  return {
    title: [stop.label, ' ', tags(stop)],
    source: () => (node ? sourceOf({ id: node, file, line }) : sourceAt({ file, line })),
    content: [html('h3', {}, 'The way of the value'), deferred(hops)],
  };
}
