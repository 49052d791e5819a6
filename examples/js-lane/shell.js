// Finds functions, calls and SQL in shell scripts. It does not look into backquotes, here-documents or `eval`.
import { hash } from 'node:crypto';

/** @typedef {{text: string, start: number, end: number}} Word */
/** @typedef {{id: string, name: string, kind: string, span: object, parent?: string, digest: number}} Declaration */
/** @typedef {{from: string, to: string, type: string, grade: string, line: number, rule: string}} Edge */
/** @typedef {ReturnType<typeof scan>} Script */

const layout = /[ \t\r]+|\\\r?\n|#.*/y;
const header = /(?:function[ \t]+([\w:.-]+)(?:[ \t]*\(\))?|([\w:.-]+)[ \t]*\(\))\s*\{(?=\s)/y;
const casePattern = /(?:case\s[^\n]*?\sin|;;)(?:\s|#.*\n)+(?!esac\b)[^\s)][^)\n]*\)/y;
const hereDocument = /<<-?[ \t]*['"\\]?(\w+)['"]?/y;
const beforeCommand = /^(?:(?:if|then|elif|else|while|until|do|time|!)$|\w+\+?=)/;
const clients = new Map([
  ['psql', { dialect: 'postgresql', flag: /^(?:-[AqtX]*c|--command)$/ }],
  ['mysql', { dialect: 'mysql', flag: /^(?:-[BNs]*e|--execute)$/ }],
]);

/** 48 bits, because a larger number would be encoded as a float. @param {string[]} tokens */
const digestOf = (tokens) => parseInt(hash('sha256', tokens.join('\0')).slice(0, 12), 16);

/** Reads one script. `source` has one character for each byte, so that its indexes are offsets.
 * @param {string} path @param {string} source @param {{status?: string, diagnostics?: object[]}} [problem] */
export function scan(path, source, problem = {}) {
  const declarations = /** @type {Declaration[]} */ ([]);
  const statements = /** @type {object[]} */ ([]);
  const edges = /** @type {Edge[]} */ ([]);
  const calls = /** @type {{from: string, name: string, line: number}[]} */ ([]);
  const lines = [0, ...Array.from(source.matchAll(/\n/g), (feed) => feed.index + 1)];
  const file = { id: `file:${path}`, tokens: /** @type {string[]} */ ([]) };
  const taken = new Map();
  let scope = file, at = 0;

  const lineOf = (/** @type {number} */ offset) => lines.findLastIndex((start) => start <= offset) + 1;
  const unique = (/** @type {string} */ id) => (taken.set(id, (taken.get(id) ?? 0) + 1).get(id) > 1 ? `${id}~${taken.get(id)}` : id);

  /** @param {number} start @param {number} end */
  function span(start, end) {
    const line = lineOf(start), endLine = lineOf(end - 1);
    return { start, end, line, endLine, column: start - lines[line - 1] + 1, endColumn: end - lines[endLine - 1] + 1 };
  }

  /** @param {RegExp} pattern */
  function take(pattern) {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match;
  }

  /** Reads a word without its quotes, with what the shell would expand written as a hole. @returns {Word} */
  function word() {
    const start = at;
    let text = '', quoted = false, match;
    while (at < source.length && (quoted || !/[ \t\r\n;&|()]/.test(source[at]))) {
      if (take(/"/y)) quoted = !quoted;
      else if (take(/\$\(/y)) { commands(')'); text += '${output}'; }
      else if ((match = take(/\$(?:\{([^}]*)\}|(\w+|[@*#?]))/y))) text += `\${${match[1] ?? match[2]}}`;
      else if ((match = take(quoted ? /\\(?:\r?\n|([$`"\\]))/y : /'([^']*)'|\\(?:\r?\n|([^]))/y))) text += match[1] ?? match[2] ?? '';
      else text += source[at++];
    }
    return { text: Buffer.from(text, 'latin1').toString(), start, end: at };
  }

  /** @param {Word[]} words */
  function command([program, ...rest]) {
    calls.push({ from: scope.id, name: program.text, line: lineOf(program.start) });
    const client = clients.get(program.text);
    if (!client) return;
    for (const sql of rest.filter((_, i) => i > 0 && client.flag.test(rest[i - 1].text))) {
      const id = unique(`${scope.id.replace(/^\w+/, 'statement')}:${program.text}`);
      statements.push({ id, span: span(sql.start, sql.end), sql: [sql.text], dialect: client.dialect, digest: digestOf([sql.text]) });
      edges.push({ from: scope.id, to: id, type: 'executes', grade: 'EXACT', line: lineOf(sql.start), rule: 'client-argument' });
    }
  }

  /** @param {string} name @param {number} start */
  function declare(name, start) {
    const outer = scope, id = unique(`symbol:${path}#${name}`);
    scope = { id, tokens: [name] };
    commands('}');
    const parent = outer === file ? undefined : outer.id;
    declarations.push({ id, name, kind: 'function', span: span(start, at), parent, digest: digestOf(scope.tokens) });
    scope = outer;
  }

  /** Reads commands up to and including `closer`. @param {string} closer */
  function commands(closer) {
    let words = /** @type {Word[]} */ ([]), terminator = '', match;
    const finish = () => { if (words.length) command(words); words = []; };
    while (at < source.length) {
      const start = at;
      if (take(layout)) continue;
      if (source[at] === closer && (closer === ')' || !words.length)) { at++; return finish(); }
      if (!words.length && (match = take(header))) { declare(match[1] ?? match[2], start); continue; }
      if (take(/\(/y)) commands(')');
      else if (!words.length && take(/\{(?=\s)/y)) commands('}');
      else if ((match = take(hereDocument))) terminator = match[1];
      else if (terminator && take(new RegExp(`\\n(?:[^]*?\\n)??\\t*${terminator}\\r?$`, 'my'))) { finish(); terminator = ''; }
      else if (take(casePattern) || take(/[\n;&|)]/y)) finish();
      else {
        const next = word();
        if (words.length || !beforeCommand.test(next.text)) words.push(next);
      }
      scope.tokens.push(...(source.slice(start, at).match(/[^\s;].*/g) ?? []));
    }
    finish();
    if (closer) problem = { status: 'partial', diagnostics: [{ message: `missing ${closer}`, line: lineOf(at - 1) }] };
  }

  commands('');
  return { calls, shard: { key: path, file: path, language: 'shell', digest: digestOf(file.tokens), declarations, statements, edges, ...problem } };
}

/** Gives each script's shard its calls. `source` is not followed, so a function of another script is a guess.
 * @param {Script[]} scripts */
export function link(scripts) {
  const declared = /** @type {Map<string, Declaration[]>} */ (new Map());
  for (const one of scripts.flatMap(({ shard }) => shard.declarations)) declared.set(one.name, [...(declared.get(one.name) ?? []), one]);
  return scripts.map(({ shard, calls }) => {
    const edges = calls.flatMap(({ from, name, line }) => {
      const own = shard.declarations.filter((one) => one.name === name);
      const grade = ['HEURISTIC', 'EXACT'][own.length] ?? 'SOUND_SET';
      const rule = own.length ? 'same-script' : 'name-in-another-script';
      return (own.length ? own : declared.get(name) ?? []).map(({ id }) => ({ from, to: id, type: 'calls', grade, line, rule }));
    });
    return { ...shard, edges: [...shard.edges, ...edges] };
  });
}
