import { expect, test } from 'vitest';
import { runBinary } from '../support/binary.ts';
import { writeTree } from '../support/files.ts';

const MONOREPO = {
  'pnpm-workspace.yaml': `packages: [apps/*]\ncatalog: { '@playwright/test': 1.62.1 }`,
  'apps/web/package.json':
    '{"dependencies": {"next": "^15.0.0"}, /* tests */ "devDependencies": {"@playwright/test": "catalog:"}}',
  'apps/web/playwright.config.ts': `export default { testDir: 'tests' } satisfies object`,
  'apps/web/tests/a.spec.ts': '',
  'apps/web/tests/aa.spec.ts': '',
};

const WEB = {
  path: 'apps/web',
  files: ['tests/a.spec.ts', 'tests/aa.spec.ts'],
  installRoot: '.',
  packageManager: 'pnpm',
  playwrightVersion: '1.62.1',
  image: 'mcr.microsoft.com/playwright:v1.62.1-noble',
  notes: [],
};

test('list --json gives the projects and, when asked, their containers', async () => {
  const cwd = writeTree(MONOREPO);
  const plain = await runBinary(['list', '--json', '.'], { cwd });
  expect([plain.code, plain.stderr, JSON.parse(plain.stdout)]).toEqual([0, '', { projects: [WEB] }]);

  const planned = await runBinary(['list', '--file', 'tests/a.spec.ts', '--project-dir', 'apps/web', cwd, '--json']);
  const runs = [{ files: ['tests/a.spec.ts'], shard: null, label: 'apps/web (tests/a.spec.ts)' }];
  expect(JSON.parse(planned.stdout)).toEqual({ projects: [{ ...WEB, runs }] });
});

test('list is readable, and shows no control code of a file name', async () => {
  const { stdout } = await runBinary([
    'list',
    writeTree({ ...MONOREPO, 'apps/web/tests/z\x07.spec.ts': '' }),
    '--shards',
    '2',
  ]);
  expect(stdout).toBe(`apps/web
  Install     pnpm in .
  Playwright  1.62.1
  Image       mcr.microsoft.com/playwright:v1.62.1-noble
  Files (3)
    tests/a.spec.ts
    tests/aa.spec.ts
    tests/z.spec.ts
  Containers (2)
    apps/web (shard 1/2)
    apps/web (shard 2/2)
`);
});

test('list says when a folder holds no project', async () => {
  expect(await runBinary(['list', '.'])).toMatchObject({
    code: 0,
    stdout: 'No folder under . holds a playwright.config file.\n',
  });
});

test('detect prints JSON, or text', async () => {
  const cwd = writeTree(MONOREPO);
  const json = await runBinary(['detect', 'apps/web', '--json'], { cwd });
  expect([json.code, json.stderr]).toEqual([0, '']);
  expect(JSON.parse(json.stdout)).toMatchObject({
    metaFramework: 'Next.js',
    webServer: { command: 'next dev', port: 3000 },
  });
  expect((await runBinary(['detect', 'apps/web'], { cwd })).stdout).toContain('Framework    React (Next.js)\n');
});

test.each([
  ['list', 2, 'Name one folder'],
  ['detect . apps', 2, 'Name one folder'],
  ['detect . --shards 2', 2, 'Unknown argument: shards'],
  ['list . --shards 0x2', 2, '--shards takes a whole number from 1 to 64.'],
  ['list . --shards 1 --shards 2', 2, '--shards is given more than once.'],
  ['list . --file', 2, 'Not enough arguments following: file'],
  ['list none', 1, 'The folder none does not exist.'],
  ['detect pnpm-workspace.yaml --json', 1, 'pnpm-workspace.yaml is not a folder.'],
  ['list . --file a.spec.ts', 1, 'There is no test file named "a.spec.ts". The nearest is tests/a.spec.ts.'],
  ['list . --project-dir apps/wbe', 1, 'There is no project named "apps/wbe". The nearest is apps/web.'],
])('%s exits with %i', async (line, code, message) => {
  const run = await runBinary(line.split(' '), { cwd: writeTree(MONOREPO) });
  expect(run).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
});
