import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const ownVersion = () => JSON.parse(fs.readFileSync(new URL('../npm/package.json', import.meta.url), 'utf8')).version;

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`${url} cannot be downloaded (${response.status}); name a release in version, or give executable`);
  }
  return Buffer.from(await response.arrayBuffer());
}

// install unpacks a release into dir and returns its executable. The release is of the repository that the action
// itself came from.
export async function install(wanted, dir) {
  const { GITHUB_SERVER_URL: server, GITHUB_ACTION_REPOSITORY: repository, SystemRoot: windows } = process.env;
  if (!repository) {
    throw new Error('an action in the checkout has no releases; give the input executable');
  }
  const version = wanted.replace(/^v/, '') || ownVersion();
  const isWindows = process.platform === 'win32';
  const system = isWindows ? 'windows' : process.platform;
  const name = `cascade-${version}-${system}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const archive = name + (isWindows ? '.zip' : '.tar.gz');
  const url = `${server}/${repository}/releases/download/v${version}/${archive}`;

  const content = await download(url);
  const [expected] = (await download(`${url}.sha256`)).toString().split(' ');
  if (createHash('sha256').update(content).digest('hex') !== expected) {
    throw new Error(`${archive} does not match its checksum`);
  }
  fs.writeFileSync(path.join(dir, archive), content);
  // The tar of Git for Windows may come first on PATH, and it reads no zip file.
  execFileSync(isWindows ? path.join(windows, 'System32', 'tar.exe') : 'tar', ['-xf', archive], { cwd: dir });
  return path.join(dir, name, isWindows ? 'cascade.exe' : 'cascade');
}
