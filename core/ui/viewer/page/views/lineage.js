// The picture of where a value comes from and goes: from form to column to page.

import { call, EVERYTHING } from '../api.js';
import { html } from '../dom.js';
import { place } from '../links.js';
import { baseName, fileName, labelOf } from '../names.js';
import { GRADE_LINES } from '../picture/legend.js';
import { change, currentRoute, NO_SELECTION } from '../route.js';
import { sourceOf } from '../source.js';
import { breakable } from '../text.js';
import { deferred, note, tags } from '../widgets.js';
import { board } from './board.js';
import { heading } from './heading.js';

/** @import { Key, Lineage, Page, Row, Site } from '../answers.js' */
/** @import { Connection, Layer, Tone } from '../picture/fold.js' */
/** @import { Details, Scene, Stage } from '../view.js' */
/** @import { Entry } from './list.js' */

/**
 * @typedef {Entry & {group?: string, short?: string, explain: string, node?: string, endpoint?: string}} Stop
 * A row of the answer. `explain` names it to the tool, and `node` is what has its source.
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
  const { content, look } = board({
    subject: {
      label: `Lineage of ${labelOf(answer.target)}`, layers, connections,
      chooseItem: (item) => change({ ...NO_SELECTION, select: item.id }),
    },
    sections: [
      ['Forms', stops.forms], ['Requests', stops.requests], ['From columns', stops.sources],
      ['Responses', stops.responses], ['Pages', stops.pages], ['Logs, messages and other outputs', stops.outputs],
      ['To columns', stops.copies], ['Fields', stops.fields], ['Not followed', stops.unfollowed],
    ],
    lines: [['write EXACT', 'comes from'], ['read EXACT', 'goes to'], ...GRADE_LINES],
    advice: 'Choose a box for every hop of the value.',
    light(picture) {
      const { select } = currentRoute().params;
      const near = connections.flatMap(({ from, to }) => (from === select || to === select ? [from, to] : []));
      picture.light([select], near.length && select !== id ? [new Set([...near, id])] : []);
    },
  });
  const nothing = 'Cascade sees this value in no request, response, page or column. See the limits above.';
  return {
    content: [heading(answer.target, {}), !connections.length && note(nothing), content],
    look,
    details() {
      const { select } = currentRoute().params;
      const stop = Object.values(stops).flat().find((one) => one.id === select);
      if (stop) return stopDetails(stop, id);
      return select === id ? { title: labelOf(answer.target), source: () => sourceOf(answer.target) } : undefined;
    },
  };
}

/** @param {Lineage} answer */
function stopsOf({ requests, responses, bindings, outputs, columns, fields, unfollowed }) {
  /** @type {(side: string, page?: Page<Key>) => Stop[]} */
  const keys = (side, page) => (page?.rows ?? []).map((row) => {
    const [group, short] = [labelOf({ id: row.endpoint }), row.path || 'the whole body'];
    const explain = `${row.endpoint} ${row.path}`.trim();
    const label = `${group} · ${short}`;
    return { ...row, id: `${side} ${explain}`, label, group, short, explain, node: row.endpoint };
  });
  /** @type {(side: string, rows?: Site[]) => Stop[]} */
  const sites = (side, rows = []) => rows.map((row) => {
    const [explain, name] = [`${row.file}:${row.line}`, row.name ? ` · ${row.name}` : ''];
    return {
      ...row, id: `${side} ${explain}${name}`, explain,
      label: `${fileName(row.file)}:${row.line}${name}`, group: baseName(row.file), short: `line ${row.line}${name}`,
    };
  });
  /** @type {(side: string, rows?: Row[]) => Stop[]} */
  const nodes = (side, rows = []) =>
    rows.map((row) => ({ ...row, id: `${side} ${row.id}`, label: labelOf(row), explain: row.id, node: row.id }));
  return {
    forms: sites('form', bindings?.rows.filter((row) => row.kind === 'edits')),
    requests: keys('request', requests),
    sources: nodes('from', columns?.rows.filter((row) => row.direction === 'from')),
    responses: keys('response', responses),
    pages: sites('page', bindings?.rows.filter((row) => row.kind !== 'edits')),
    outputs: sites('output', outputs?.rows),
    copies: nodes('to', columns?.rows.filter((row) => row.direction !== 'from')),
    fields: nodes('field', fields?.rows),
    unfollowed: sites('unfollowed', unfollowed?.rows),
  };
}

/**
 * A line of a page hangs on the keys of the endpoint that it is reached through, or else on the target.
 * @param {Row} target
 * @param {ReturnType<typeof stopsOf>} stops
 */
function arrange(target, { forms, requests, sources, responses, pages, outputs, copies }) {
  /** @type {(title: string, stops: Stop[], tone: Tone) => Layer} */
  const layer = (title, stops, tone) =>
    ({ title, items: stops.map((stop) => ({ ...stop, tone, hint: stop.derived ? 'computed' : '' })) });
  /** @type {(from: string, to: string, stop: Stop, tone: Tone) => Connection} */
  const link = (from, to, { grade = 'EXACT' }, tone) => ({ from, to, grade, tone });
  /** @type {(stop: Stop, keys: Stop[]) => string[]} */
  const ends = ({ endpoint }, keys) => {
    const through = keys.filter((key) => key.endpoint === endpoint);
    return through.length ? through.map((key) => key.id) : [target.id];
  };
  const others = [...outputs, ...copies];
  return {
    layers: [
      layer('Forms', forms, 'write'),
      layer(sources.length ? 'Requests and columns' : 'Requests', [...requests, ...sources], 'write'),
      { title: 'Value', items: [{ id: target.id, label: labelOf(target), focus: true }] },
      layer(others.length ? 'Responses and outputs' : 'Responses', [...responses, ...others], 'read'),
      layer('Pages', pages, 'read'),
    ],
    connections: [
      ...forms.flatMap((stop) => ends(stop, requests).map((end) => link(stop.id, end, stop, 'write'))),
      ...[...requests, ...sources].map((stop) => link(stop.id, target.id, stop, 'write')),
      ...[...responses, ...others].map((stop) => link(target.id, stop.id, stop, 'read')),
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
    const question = { target, explain: stop.explain, mode: currentRoute().params.mode, ...EVERYTHING };
    const { answer } = await call('lineage', question);
    return html('ol', { class: 'hops' }, (answer.path?.rows ?? []).map((hop) => html('li', {},
      html('code', {}, breakable(hop.path || 'the value')), hop.holder && ` · ${hop.holder}`, tags(hop), ' ',
      hop.in && html('span', { class: 'note' }, 'in ', breakable(labelOf({ id: hop.in })), ' '),
      place(hop, { keep: true }))));
  };
  return {
    title: [...breakable(stop.label), ...tags(stop)],
    source: () => sourceOf({ ...stop, id: stop.node }),
    content: [html('h3', {}, 'The way of the value'), deferred(hops)],
  };
}
