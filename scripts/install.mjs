// Plain JavaScript, since it runs before there is anything to run TypeScript with.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

if (!installedAsLocked()) {
  process.exitCode = spawnSync('npm', ['ci', '--no-audit', '--no-fund'], { stdio: 'inherit' }).status ?? 1;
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
