#!/usr/bin/env node
// Starts the executable of this platform's package, which npm picks among the optional dependencies.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

const require = createRequire(import.meta.url);
const isWindows = process.platform === 'win32';

function fail(message) {
  console.error(`cascade: ${message}`);
  process.exit(1);
}

function findExecutable() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@cascade-graph/${platform}`;
  if (!(name in require('./package.json').optionalDependencies)) {
    fail(`there is no package for ${platform}; build Cascade from its source`);
  }
  try {
    return require.resolve(`${name}/bin/cascade${isWindows ? '.exe' : ''}`);
  } catch {
    fail(`${name} is not installed; install again, with optional dependencies`);
  }
}

const child = spawn(findExecutable(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));

// A terminal sends Ctrl+C to both processes, and a second one would cut Cascade's last write short.
const sharesInterrupts = isWindows || [0, 1, 2].some(isatty);
process.on('SIGINT', () => sharesInterrupts || child.kill('SIGINT'));
process.on('SIGTERM', () => child.kill('SIGTERM'));
process.on('SIGHUP', () => child.kill('SIGHUP'));
