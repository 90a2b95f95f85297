// Plain JavaScript, since it runs before there is anything to run TypeScript with.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

// No dependency needs its install script: the native addons that they compile are left out of the bundle anyway.
// During `npm install --global` from a git URL, npm hands its own flags down and installs nothing here.
const FLAGS = ['--ignore-scripts', '--global=false', '--prefix=.', '--include=dev', '--no-audit', '--no-fund'];

if (!installedAsLocked()) {
  // On stderr, since `npm pack` prints the name of its tarball on stdout.
  process.exitCode = spawnSync('npm', ['ci', ...FLAGS], { stdio: ['ignore', 2, 2] }).status ?? 1;
}

/** @returns {boolean} */
function installedAsLocked() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const [locked, installed] = ['package-lock.json', record].map(
    (path) => JSON.parse(readFileSync(path, 'utf8')).packages,
  );
  // An optional package may be for another platform.
  return Object.entries(locked).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
}
