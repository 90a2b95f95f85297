import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFiles } from '../files.ts';
import { BINARY } from '../project.ts';

// Times `list --json` of the built binary on a generated pnpm monorepo. Run `npm run build` first.

const PACKAGES = 200;
const PROJECTS = 50;
const FILES_A_PACKAGE = 100;
const TESTS_A_PROJECT = 20;
const LOCKED_PACKAGES = 3000;
const RUNS = 9;
const TARGET_MS = 1000;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

const SHARED_CONFIG = `import { defineConfig, devices } from '@playwright/test';
export const base = defineConfig({
  testIgnore: '**/fixtures/**',
  retries: process.env.CI ? 2 : 0,
  projects: [{ name: 'setup', testMatch: /\\.setup\\.ts$/ }, { name: 'chromium', use: devices['Desktop Chrome'] }],
});`;

function lockfile(): string {
  const entry = (name: string): string => `      '${name}':\n        specifier: ^1.62.1\n        version: 1.62.1\n`;
  const dependencies = ['@playwright/test', ...range(15).map((n) => `dep-${n}`)].map(entry).join('');
  const importers = range(PACKAGES).map((n) => `  packages/p${n}:\n    devDependencies:\n${dependencies}`);
  const packages = range(LOCKED_PACKAGES).map(
    (n) => `  dep-${n}@1.62.1:\n    resolution: {integrity: sha512-${'x'.repeat(88)}}\n    engines: {node: '>=18'}\n`,
  );
  return `lockfileVersion: '9.0'\nimporters:\n${importers.join('\n')}\npackages:\n${packages.join('\n')}`;
}

function packageFiles(index: number): [string, string][] {
  const files: [string, string][] = [['package.json', '{"devDependencies": {"@playwright/test": "^1.62.1"}}']];
  if (index < PROJECTS) {
    // Half set no testDir, so that all their files are matched and .gitignore applies.
    const own = index % 2 ? `testDir: 'e2e'` : '';
    files.push(['playwright.config.ts', `import { base } from '../../base';\nexport default { ...base, ${own} };`]);
    files.push(['.gitignore', 'dist\ncoverage/\n*.log\n']);
    for (const n of range(TESTS_A_PROJECT)) files.push([`e2e/flow-${n}.spec.ts`, '']);
  }
  for (const n of range(FILES_A_PACKAGE - files.length)) files.push([`src/part-${n % 12}/file-${n}.ts`, '']);
  return files.map(([path, text]) => [`packages/p${index}/${path}`, text]);
}

function timeListMs(root: string): number {
  const startedMs = performance.now();
  const output = execFileSync(BINARY, ['list', root, '--json'], { encoding: 'utf8' });
  const tookMs = performance.now() - startedMs;
  const listed = (JSON.parse(output) as { projects: { files: string[] }[] }).projects.flatMap(({ files }) => files);
  if (listed.length !== PROJECTS * TESTS_A_PROJECT) throw new Error(`list found ${listed.length} test files.`);
  return tookMs;
}

const root = mkdtempSync(join(tmpdir(), 'pandora-bench-'));
try {
  const files: [string, string][] = [
    ['pnpm-workspace.yaml', 'packages:\n  - packages/*\n'],
    ['pnpm-lock.yaml', lockfile()],
    ['base.ts', SHARED_CONFIG],
    ...range(PACKAGES).flatMap(packageFiles),
  ];
  writeFiles(root, Object.fromEntries(files));
  const timesMs = range(RUNS)
    .map(() => Math.round(timeListMs(root)))
    .sort((a, b) => a - b);
  const medianMs = timesMs[Math.floor(RUNS / 2)] ?? 0;
  console.log(`${files.length} files, ${PROJECTS} projects, on ${cpus().length} x ${cpus()[0]?.model}`);
  console.log(`list: median ${medianMs} ms of ${timesMs.join(', ')}; the target is under ${TARGET_MS} ms`);
  process.exitCode = medianMs < TARGET_MS ? 0 : 1;
} finally {
  rmSync(root, { recursive: true, force: true });
}
