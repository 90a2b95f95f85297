import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openLocations } from '../../plugin/backends/open-locations.ts';
import { StateStore } from '../../plugin/state/store.ts';
import { observe } from '../../runner/observe.ts';
import { judge } from '../../runner/verdict/judge.ts';
import { runBinary } from '../support/binary.ts';
import { docker, FULL_IMAGE } from '../support/engine.ts';
import { expectFault } from '../support/faults.ts';
import { tempDir } from '../support/files.ts';
import { LOGIN, Repository, serve, TOKEN } from '../support/git-host.ts';
import { monitor, writeConf } from '../support/monitor.ts';
import { installingTask, installsOf, spec, statuses } from '../support/projects.ts';
import { PROXY_SERVER } from '../support/proxy.ts';
import { madeUp } from '../support/registry.ts';
import { startSite } from '../support/site.ts';
import { taskOn } from '../support/task-on.ts';

const TITLE = 'tests/a.spec.js > t';

test('a task moves from a folder to its repository, follows pushes, and outlasts the host', async () => {
  const name = `lib-${crypto.randomUUID()}`;
  const { tarball } = await madeUp({ name, version: '1.0.0' }, 'module.exports = 1;');
  const proxy = `socks5://${new URL(await startSite(PROXY_SERVER, { files: { 'lib.tgz': tarball } })).hostname}`;
  const expecting = (value: number) => ({
    'e2e/tests/a.spec.js': spec(`import lib from '${name}'; import { oneTimeCode } from 'pandora-playwright';
      test('t', () => expect([lib, typeof oneTimeCode]).toEqual([${value}, 'function']));`),
  });
  const repository = new Repository();
  repository.push({
    // Only the proxy knows this host.
    'package.json': JSON.stringify({ dependencies: { [name]: 'http://inside.test/lib.tgz' } }),
    'e2e/playwright.config.js': 'module.exports = {};',
    ...expecting(1),
  });
  const host = await serve(repository);
  const options = {
    task: installingTask(),
    stateDir: tempDir(),
    args: ['-v', `--projects-root=${dirname(repository.dir)}`],
  };
  const run = (project = host.url) =>
    monitor('', { project, project_path: 'e2e', project_credential: LOGIN, proxy }, options);
  const takeDown = () => {
    host.instead = (_, reply) => reply.writeHead(502).end();
  };

  takeDown();
  const never = await run();
  expect([never.code, statuses(never)]).toEqual([1, { [host.url]: 'fault' }]);
  host.instead = undefined;

  const inFolder = await run(basename(repository.dir));
  expect(inFolder.agent(TITLE).value('Global status'), inFolder.info).toBe(1);

  const commit = repository.push(expecting(2));
  const pushed = await run();
  expect(pushed.agent(TITLE)).toMatchObject({ name: inFolder.agent(TITLE).name });
  expect([pushed.agent(TITLE).value('Global status'), pushed.agent(host.url).value('Runner status')]).toEqual([0, 1]);
  expect(pushed.summary.Commit).toBe(commit);
  expect(JSON.parse(String(pushed.agent(TITLE).value('Run record')))).toMatchObject({ commit });

  const broken = repository.push({ 'e2e/tests/a.spec.js': 'test(' });
  expectFault({ ...(await run()), stderr: '' }, `At commit ${broken.slice(0, 8)}: `, [TITLE]);

  takeDown();
  const stale = await run();
  expect([stale.code, stale.summary.Commit]).toEqual([0, commit]);
  expect(stale.agent(TITLE).module('Runner status')).toMatchObject({
    data: 1,
    status: 'WARNING',
    description: expect.stringContaining('last good commit'),
  });

  for (const { stdout, stderr } of [never, pushed, stale]) expect(stdout + stderr).not.toContain(TOKEN.slice(0, 12));
  expect(readdirSync(join(options.stateDir, 'git'))).toEqual([expect.stringMatching(/^task-/)]);
  expect(await installsOf(options.task)).toHaveLength(1);
});

test('five pushes that change a dependency leave three images, and one that is pruned before its run is made again', async () => {
  vi.stubEnv('PANDORA_PLAYWRIGHT_STATE_DIR', tempDir());
  const [repository, name] = [new Repository(), installingTask()];
  repository.push({
    'package.json': JSON.stringify({ name, dependencies: { lib: 'file:lib' } }),
    'lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
    'playwright.config.js': 'module.exports = {};',
    'a.spec.js': spec(`test('t', () => expect(require('lib')).toBe(5));`),
  });
  const settings = {
    project: (await serve(repository)).url,
    project_credential: LOGIN,
    docker_image: FULL_IMAGE,
    max_concurrent: 100,
  };
  for (const version of [1, 2, 3, 4, 5]) {
    repository.push({ 'lib/index.js': `module.exports = ${version};` });
    const { task, plan, scope } = await taskOn('unused', settings);
    await using locations = await openLocations({ ...task, name }, { state: new StateStore() }, scope);
    const { backend, deadline } = locations.list[0] ?? expect.unreachable();
    await backend.connect();
    const { job } = await backend.install(plan.jobs[0] ?? expect.unreachable());
    expect(await installsOf(name)).toHaveLength(Math.min(version, 3));
    if (version < 5) continue;

    await docker('rmi', job.image);
    expect(judge(await observe(plan, backend, deadline), scope)).toMatchObject({ tests: [{ verdict: 'passed' }] });
  }
});

test("check tries the repository, and the task's choice of tests does not hide the probe", async () => {
  const repository = new Repository();
  const commit = repository.push({ 'playwright.config.js': '' });
  const { url } = await serve(repository);
  const check = (settings: object) =>
    runBinary(['check', '-c', writeConf({ project: url, project_grep: '@smoke', ...settings })], {
      env: { PANDORA_PLAYWRIGHT_STATE_DIR: tempDir() },
    });
  const [good, refused] = await Promise.all([
    check({ project_credential: LOGIN }),
    check({ docker_image: 'absent', pull_image: false }),
  ]);
  expect(good).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Project   commit ${commit.slice(0, 8)} of ${url}, with 1`),
  });
  expect(refused.stdout).toMatch(/FAILED +Project +The repository \S+ asks for a login.*ok +Engine/s);
});
