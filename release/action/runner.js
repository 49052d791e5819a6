// What an action and its runner say to each other. It is little enough to spare the action a bundled toolkit.
import fs from 'node:fs';

export const input = (name) => (process.env[`INPUT_${name.toUpperCase()}`] ?? '').trim();

export function choice(name, allowed) {
  if (!allowed.includes(input(name))) {
    throw new Error(`the input ${name} must be one of ${allowed.join(', ')}`);
  }
  return input(name);
}

export const isOn = (name) => choice(name, ['true', 'false']) === 'true';

export const setOutput = (name, value) => fs.appendFileSync(process.env.GITHUB_OUTPUT, `${name}=${value}\n`);

export const addSummary = (markdown) => fs.appendFileSync(process.env.GITHUB_STEP_SUMMARY, `${markdown}\n`);

// The message stays on one line, so that text from the repository cannot start a command of its own.
export function annotate(level, message) {
  console.log(`::${level}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}
