// The GitHub Action: judges a change, keeps one comment, uploads SARIF, and fails on the verdict.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { keepComment, uploadSARIF } from './github.js';
import { install } from './install.js';
import { addSummary, annotate, choice, input, isOn, setOutput } from './runner.js';

const verdictOfExitCode = { 0: 'safe', 4: 'breaks', 5: 'incomplete' };
const failingVerdicts = { incomplete: ['incomplete', 'breaks'], breaks: ['breaks'], never: [] };

const event = JSON.parse(fs.readFileSync(process.env.GITHUB_EVENT_PATH, 'utf8'));
const pull = event.pull_request;
const root = path.posix.join(input('root'), '.').replace(/\/$/, '');

function run(program, args) {
  const env = { ...process.env, INPUT_TOKEN: undefined };
  const result = spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: Infinity });
  if (result.error) {
    throw new Error(`${program} cannot be run: ${result.error.message}`);
  }
  return result;
}

const git = (...args) => run('git', ['-C', root, ...args]);

function findBase() {
  // A new branch's push has a commit of zeros before it.
  const beforePush = /[^0]/.test(event.before ?? '') && event.before;
  const base = input('base') || (pull ? `origin/${pull.base.ref}` : (event.merge_group?.base_sha ?? beforePush));
  if (!base) {
    throw new Error('this event names nothing to compare with; give the input base');
  }
  return base;
}

async function judge() {
  if (!fs.existsSync(root)) {
    throw new Error(`the checkout has no folder ${root}`);
  }
  // Under pull_request_target a checkout is of the base, where every pull request would look safe.
  if (pull && git('merge-base', '--is-ancestor', pull.head.sha, 'HEAD').status !== 0) {
    throw new Error("the checkout lacks the pull request's commits; check it out with fetch-depth: 0");
  }
  const dir = fs.mkdtempSync(path.join(process.env.RUNNER_TEMP, 'cascade-'));
  const cascade = input('executable') || (await install(input('version'), dir));
  const flags = [`--root=${root}`, `--base=${findBase()}`];
  const ask = (command, format) => run(cascade, [command, ...flags, `--format=${format}`]);

  const check = ask('check', 'sarif');
  const verdict = verdictOfExitCode[check.status];
  if (!verdict) {
    throw new Error(check.stderr.trim() || `cascade check ended with ${check.signal ?? check.status}`);
  }
  // The category keeps the projects of one repository from closing each other's alerts.
  const log = JSON.parse(check.stdout);
  log.runs[0].automationDetails = { id: root === '.' ? 'cascade/' : `cascade/${root}/` };
  const sarifFile = path.join(dir, 'cascade.sarif');
  fs.writeFileSync(sarifFile, JSON.stringify(log));

  // The check has a report even where the graph could not be refreshed.
  const changed = ask('changed', 'markdown');
  return { verdict, sarifFile, report: (changed.status === 0 ? changed : ask('check', 'markdown')).stdout };
}

// A fork's token may not write, and a repository may have no code scanning. Neither changes the verdict.
async function attempt(what, permission, send) {
  try {
    await send();
  } catch (error) {
    annotate('warning', `Cascade could not ${what}: ${error.message}. That needs the permission ${permission}: write.`);
  }
}

async function comment(markdown) {
  if (pull && isOn('comment')) {
    const heading = root === '.' ? '' : `In \`${root}\`:\n\n`;
    await attempt('comment', 'pull-requests', () => keepComment(pull.number, root, heading + markdown));
  }
}

function upload(sarifFile) {
  const commit = git('rev-parse', 'HEAD').stdout.trim();
  const ref = pull ? `refs/pull/${pull.number}/${commit === pull.head.sha ? 'head' : 'merge'}` : process.env.GITHUB_REF;
  return attempt('upload SARIF', 'security-events', () => uploadSARIF(fs.readFileSync(sarifFile), commit, ref));
}

async function main() {
  const failing = failingVerdicts[choice('fail-on', Object.keys(failingVerdicts))];
  const wantsUpload = isOn('sarif');
  const { verdict, sarifFile, report } = await judge().catch(async (error) => {
    // The comment of an earlier commit must not go on saying that all is safe.
    await comment('**Cascade could not judge the latest commit.** The log of the run says why.');
    throw error;
  });
  setOutput('verdict', verdict);
  setOutput('sarif-file', sarifFile);
  addSummary(report);
  await comment(report);
  if (wantsUpload) {
    await upload(sarifFile);
  }
  if (failing.includes(verdict)) {
    throw new Error(`Cascade's verdict is "${verdict}". The summary of the run has the grounds.`);
  }
  console.log(`Cascade's verdict is "${verdict}".`);
}

main().catch((error) => {
  annotate('error', error.message);
  process.exitCode = 1;
});
