/** What the other parts do not time: each kind of work on a small and on a large input. */

import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { containerPrograms } from '../build/container-code.ts';
import { removeImages } from '../environment/docker.ts';
import { GitRepository } from '../environment/git-host.ts';
import { FULL_IMAGE } from '../environment/images.ts';
import { BINARY } from '../project.ts';
import { finish, median, quiet, type Sample, sample } from './meter.ts';
import { printTable, type Rig, transaction } from './rig.ts';
import { recordTrace, TRACED_SECRET } from './trace.ts';

/** One thing to time. `before` prepares each round, and is not timed. */
interface Case {
  input: string;
  run(): Promise<unknown>;
  before?(): void;
}

type Workload = (rig: Rig, large: boolean) => Case[] | Promise<Case[]>;

const IMPORT = `import { test, expect } from '@playwright/test';\n`;

const WORKLOADS: Record<string, Workload> = { failing, api, git, locations, test: testCommand, check, scrub };

/** `BENCH_WORKLOADS` chooses some by name, and `BENCH_SIZES=small` leaves out the large inputs. */
export async function workloads(rig: Rig, rounds: number): Promise<void> {
  const sizes = process.env.BENCH_SIZES?.split(',') ?? ['small', 'large'];
  const rows = [];
  for (const name of process.env.BENCH_WORKLOADS?.split(',') ?? Object.keys(WORKLOADS)) {
    const workload = WORKLOADS[name];
    if (!workload) throw new Error(`There is no workload ${name}. Choose among ${Object.keys(WORKLOADS).join(', ')}.`);
    for (const size of sizes) {
      for (const timed of await workload(rig, size === 'large'))
        rows.push([name, timed.input, ...(await time(timed, rounds))]);
    }
  }
  printTable(['Workload', 'Input', 'Wall', 'CPU'], rows);
}

/** The first round only warms the caches. */
async function time({ run, before }: Case, rounds: number): Promise<string[]> {
  const samples: Sample[] = [];
  for (let round = 0; round <= rounds; round++) {
    before?.();
    await quiet();
    samples.push(await sample(run));
  }
  const seconds = (key: keyof Sample): string =>
    `${(median(samples.slice(1).map((it) => it[key])) / 1000).toFixed(2)} s`;
  return [seconds('wallMs'), seconds('cpuMs')];
}

/** Each test fails at once, so that no timeout is in the figure, and its evidence is kept. */
function failing(rig: Rig, large: boolean): Case[] {
  const [tests, pages] = large ? [5, 20] : [1, 1];
  const spec = rig.file(`${IMPORT}for (let n = 0; n < ${tests}; n++) test('fails ' + n, async ({ page }) => {
    for (let visit = 0; visit < ${pages}; visit++) await test.step('open ' + visit, () => page.goto('${rig.shopUrl}'));
    expect(await page.title()).toBe('Another shop');
  });`);
  const task = rig.task();
  const run = async (): Promise<void> => {
    const { summary, stdout } = await rig.attempt(spec, {}, { task });
    if (summary.Failed !== tests) throw new Error(`Not every test failed: ${stdout.slice(0, 2000)}`);
  };
  return [{ input: large ? `${tests} tests of ${pages} pages` : '1 test of 1 page', run }];
}

function api(rig: Rig, large: boolean): Case[] {
  const [tests, requests] = large ? [50, 20] : [1, 1];
  const spec = rig.file(`${IMPORT}for (let n = 0; n < ${tests}; n++) test('answers ' + n, async ({ request }) => {
    for (let sent = 0; sent < ${requests}; sent++) await expect(await request.get('${rig.shopUrl}')).toBeOK();
  });`);
  return [monitored(rig, large ? `${tests} tests of ${requests} requests` : '1 request', spec, {})];
}

/** The dependencies are folders of the repository, so that no registry's speed is in the figure. */
async function git(rig: Rig, large: boolean): Promise<Case[]> {
  const [packages, sources] = large ? [100, 5000] : [1, 10];
  const { repository, project } = await hostedProject(rig, packages, sources);
  const size = `${packages} ${large ? 'packages' : 'package'}, ${sources} source files`;
  const unchanged = monitored(rig, `${size}: no push`, 'unused', { project });
  const pushing = (what: string, path: string): Case => ({
    ...unchanged,
    input: `${size}: a push that changes ${what}`,
    before: () => void repository.push({ [path]: `// ${randomUUID()}` }),
  });
  return [unchanged, pushing('a source file', 'src/0/0.js'), pushing('a dependency', 'packages/lib0/changed.js')];
}

/** The three share this machine's engine, so the CPU is that of all three workers together. */
function locations(rig: Rig, large: boolean): Case[] {
  const tests = large ? 20 : 1;
  const spec = transactions(rig, tests);
  return ['failover', 'all'].map((location_mode) =>
    monitored(rig, `3 locations, ${location_mode}, ${tests} ${large ? 'tests' : 'test'}`, spec, {
      locations: localLines(3),
      location_mode,
    }),
  );
}

function testCommand(rig: Rig, large: boolean): Case[] {
  const args = ['test', transactions(rig, large ? 20 : 1), '--output', `${rig.file()}/results`];
  return [command(rig, large ? '20 tests' : '1 test', args, {})];
}

async function check(rig: Rig, large: boolean): Promise<Case[]> {
  if (!large) return [command(rig, '1 worker', ['check'], {})];
  const { project } = await hostedProject(rig, 100, 5000);
  return [
    command(rig, '5 locations, a repository of 5000 source files', ['check'], { project, locations: localLines(5) }),
  ];
}

/** The container's own program, run on this machine. */
async function scrub(rig: Rig, large: boolean): Promise<Case[]> {
  const [program, trace] = [rig.file((await containerPrograms())['scrub.cjs']), `${rig.file()}/trace.zip`];
  await recordTrace(trace, large ? 48 : 1);
  const input = JSON.stringify([TRACED_SECRET]);
  const run = async (): Promise<unknown> =>
    execFileSync(process.execPath, [program, 'trace', trace, `${trace}.scrubbed`], { input });
  return [{ input: `a trace of ${Math.round(statSync(trace).size / 1e6)} MB`, run }];
}

function monitored(rig: Rig, input: string, spec: string, settings: object): Case {
  const task = rig.task();
  rig.afterwards(async () => {
    const installs = await rig.docker('images', '--quiet', `--filter=label=pandora_playwright.task=${task}`);
    if (installs) await removeImages(rig.docker, installs.split('\n'));
  });
  return { input, run: () => rig.monitor(spec, settings, { task }) };
}

function command(rig: Rig, input: string, args: string[], settings: object): Case {
  const conf = rig.file(JSON.stringify({ docker_image: FULL_IMAGE, ...settings }));
  const env = { DOCKER_HOST: process.env.DOCKER_HOST, PANDORA_PLAYWRIGHT_STATE_DIR: rig.file() };
  const run = async (): Promise<void> => {
    const { code, stdout, stderr } = await finish([BINARY, ...args, '-c', conf], env);
    if (code !== 0) throw new Error(`${args[0]} failed: ${stdout}${stderr}`);
  };
  return { input, run };
}

function transactions(rig: Rig, count: number): string {
  return rig.file(transaction(rig).replace("test('shop'", `for (let n = 0; n < ${count}; n++) test('shop ' + n`));
}

function localLines(count: number): string {
  return Array.from({ length: count }, (_, index) => `Office ${index} = local`).join('\n');
}

async function hostedProject(
  rig: Rig,
  packages: number,
  sources: number,
): Promise<{ repository: GitRepository; project: string }> {
  const names = Array.from({ length: packages }, (_, index) => `lib${index}`);
  const dependencies = Object.fromEntries(names.map((name) => [name, `file:packages/${name}`]));
  const files: Record<string, string> = {
    'package.json': JSON.stringify({ name: randomUUID(), dependencies }),
    'playwright.config.js': `module.exports = { testDir: 'e2e' };`,
    'e2e/shop.spec.js': `${transaction(rig)}require('lib0');`,
  };
  const code = (): string =>
    Array.from({ length: 40 }, (_, line) => `exports.v${line} = '${randomUUID()}';`).join('\n');
  for (const name of names) {
    files[`packages/${name}/package.json`] = JSON.stringify({ name, version: '1.0.0' });
    for (const file of ['index', 'a', 'b', 'c', 'd']) files[`packages/${name}/${file}.js`] = code();
  }
  for (let index = 0; index < sources; index++) files[`src/${index % 100}/${index}.js`] = code();

  const repository = new GitRepository(rig.file());
  repository.push(files);
  const server = createServer((request, reply) => void repository.answer(request, reply)).listen(0, '127.0.0.1');
  rig.afterwards(async () => server.close());
  await once(server, 'listening');
  return { repository, project: `http://127.0.0.1:${(server.address() as AddressInfo).port}/tests.git` };
}
