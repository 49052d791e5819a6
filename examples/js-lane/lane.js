#!/usr/bin/env node
// A lane for shell scripts that uses no SDK. This file speaks docs/lane-protocol.md; shell.js finds the facts.
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { decode, encode } from '@msgpack/msgpack';
import { link, scan } from './shell.js';

/** @typedef {{path: string, hash: string, owned?: boolean, inline?: boolean, content?: Uint8Array}} File */
/** @typedef {{root: string, files?: File[], held?: Record<string, string>}} Request */

const description = { name: 'shell', version: '1.0.0', protocol: 1, sources: ['*.sh'] };
const samples = [{
  name: 'report',
  files: {
    'db.sh': '# café() {\nrevenue() {\n  echo "$(psql -tc "SELECT sum(total) FROM orders WHERE id > $1")"\n}\n',
    'run.sh': 'function report {\n  case $1 in\n    report) sum=$(revenue 0) ;;\n  esac\n  cat <<END\nreport }\nEND\n}\n'
      + "if report; then mysql shop -e 'DELETE FROM drafts'; fi\n",
  },
  expected: [
    'symbol db.sh#revenue function L2-4',
    'symbol run.sh#report function L1-8',
    'calls run.sh#report -> db.sh#revenue HEURISTIC L3 (name-in-another-script)',
    'calls file:run.sh -> run.sh#report EXACT L9 (same-script)',
    'sql db.sh#revenue:psql dialect=postgresql = SELECT sum(total) FROM orders WHERE id > ${1}',
    'sql run.sh:mysql dialect=mysql = DELETE FROM drafts',
  ],
}];

/** The last run's scripts, by path and hash. @type {Map<string, import('./shell.js').Script>} */
let known = new Map();

/** The text that spans count in, as one character for each byte. @param {Buffer} bytes */
function textOf(bytes) {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes)) : bytes;
  return text.toString('latin1').replace(/^\xef\xbb\xbf/, '');
}

/** @param {import('@grpc/grpc-js').ServerWritableStream<Request, object>} call */
async function analyze(call) {
  const { root, files = [], held = {} } = call.request;
  const owned = files.filter((file) => file.owned);
  /** @type {typeof known} */
  const scripts = new Map();
  let parsed = 0;
  for (const file of owned) {
    if (call.cancelled) return;
    let script = known.get(file.hash + file.path);
    if (!script) {
      const read = async () => (file.inline ? Buffer.from(file.content ?? []) : readFile(join(root, file.path)));
      script = await read().then(textOf).then((text) => scan(file.path, text)).catch((error) => failed(file.path, error));
      call.write({ extracted: scripts.size + 1 });
      parsed++;
    }
    scripts.set(file.hash + file.path, script);
  }
  known = scripts;
  const gone = new Set(Object.keys(held));
  for (const shard of link([...scripts.values()])) {
    const bytes = encode(shard, { ignoreUndefined: true });
    if (hash('sha256', bytes) !== held[shard.key]) call.write({ shards: [bytes] });
    gone.delete(shard.key);
  }
  call.write({ done: { gone: [...gone], parsed, reused: owned.length - parsed } });
  call.end();
}

/** The code is preferred to the message, which would put an absolute path into the shard.
 * @param {string} path @param {NodeJS.ErrnoException} error */
function failed(path, error) {
  return scan(path, '', { status: 'failed', diagnostics: [{ message: error.code ?? error.message }] });
}

/** @param {string} name @param {boolean} responseStream */
function method(name, responseStream) {
  const serialize = (/** @type {unknown} */ message) => Buffer.from(encode(message));
  return {
    path: `/cascade.Lane/${name}`, requestStream: false, responseStream,
    requestSerialize: serialize, responseSerialize: serialize, requestDeserialize: decode, responseDeserialize: decode,
  };
}

if (process.env.CASCADE_LANE !== 'lane') {
  console.error('This program is a plugin of Cascade: put its folder on CASCADE_LANE_PATH.');
  process.exit(1);
}
process.stdin.on('close', () => process.exit()).resume();

const server = new Server({ 'grpc.max_receive_message_length': 128 << 20 });
/** @type {(message: object) => import('@grpc/grpc-js').handleUnaryCall<object, object>} */
const answer = (message) => (_, reply) => reply(null, message);
server.addService({ Describe: method('Describe', false), Samples: method('Samples', false), Analyze: method('Analyze', true) }, {
  Describe: answer(description),
  Samples: answer({ samples }),
  Analyze: (/** @type {Parameters<typeof analyze>[0]} */ call) =>
    analyze(call).catch((error) => call.emit('error', { code: status.INTERNAL, details: error.message })),
});
const socket = join(process.env.PLUGIN_UNIX_SOCKET_DIR ?? '', 'lane');
server.bindAsync(`unix:${socket}`, ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
  console.log(`1|${description.protocol}|unix|${socket}|grpc`);
});
