// What version 1.0.0 stored must open whole in every later one. That version wrote the fixtures: never edit them.
import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { recall } from '../../plugin/memory/memory.ts';
import { openDebugFolder } from '../../plugin/outputs/evidence/debug-folder.ts';
import { manifestJson } from '../../plugin/outputs/evidence/manifest.ts';
import { Outbox } from '../../plugin/outputs/tentacle/outbox.ts';
import { serverName } from '../../plugin/outputs/tentacle/tentacle-options.ts';
import { auditEnrichment } from '../../plugin/report/audit.ts';
import { md5 } from '../../plugin/report/identity.ts';
import { StateStore } from '../../plugin/state/store.ts';
import { openPassword } from '../../plugin/task/password.ts';
import { DEFAULT_ROOTS, USUAL_DEBUG_DIRECTORY } from '../../plugin/task/roots.ts';
import { SETTINGS } from '../../plugin/task/settings.ts';
import { sshTarget } from '../../plugin/task/ssh-target.ts';
import { readTask } from '../../plugin/task/task.ts';
import { classifyContainers } from '../../runner/backends/docker/classify-containers.ts';
import { labelsFor } from '../../runner/backends/docker/labels.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { SCHEDULE } from '../support/report.ts';

const fixture = (path: string) => join(import.meta.dirname, '../fixtures/released', path);
const json = (path: string) => JSON.parse(readFileSync(fixture(path), 'utf8'));
const taskIn = (conf?: string) => readTask({ name: 'shop', conf, fields: [], roots: DEFAULT_ROOTS });

/** Copies a fixture's folder, as private as it was, to `name` in a new folder, and returns the latter. */
function restore(path: string, name = '.'): string {
  const dir = tempDir();
  cpSync(fixture(path), join(dir, name), { recursive: true });
  chmodSync(join(dir, name), 0o700);
  return dir;
}

test("a task is read as it was, and each setting keeps its macro, and its default or the wizard's", async () => {
  const { settings, env, defaults, macros } = json('task-as-read.json');
  expect(await taskIn(fixture('task.json'))).toMatchObject({ settings, env, fault: undefined, warnings: [] });
  expect((await taskIn()).settings).toMatchObject({
    ...defaults,
    page_metrics: true,
    debug_directory: USUAL_DEBUG_DIRECTORY,
  });
  expect(Object.fromEntries(Object.entries(SETTINGS).map(([key, { macro }]) => [key, macro]))).toMatchObject(macros);
});

test.each(['builtin', 'keyfile'])('a password sealed with the %s key opens', (key) => {
  vi.stubEnv('PANDORA_PLAYWRIGHT_KEY_FILE', fixture('key'));
  expect(openPassword(json('passwords.json')[key])).toBe(`a" ' \\ & ñ €`);
});

test("a task's memory, its agents' claims and a pinned host key are remembered", async () => {
  const state = new StateStore(restore('state'));
  const { data: memory } = json(`state/tasks/${md5('shop')}.json`);
  const task = await taskIn();
  expect((await recall(task, SCHEDULE, state)).task).toMatchObject(memory);

  vi.setSystemTime(memory.endedAtMs);
  onTestFinished(() => void vi.useRealTimers());
  const tests = memory.agents.map(({ alias }) => ({ identity: alias.replace('Playwright - ', ''), title: '' }));
  const claims = await (await recall({ ...task, name: 'another' }, SCHEDULE, state)).claim(tests, new Redactor());
  expect(claims).toMatchObject(memory.agents.map(({ name }) => ({ agent: { name }, sharedWith: 'another task' })));

  const settings = { ...(await taskIn()).settings, ssh_password: 'any' };
  const { hostKey } = await sshTarget(
    { name: '', ssh: { host: 'worker.test', port: 22 } },
    settings,
    DEFAULT_ROOTS.keys,
    state,
  );
  expect(hostKey.expected).toBe(json('state/host-keys/worker.test%3A22.json').data.fingerprint);
  expect(state.warnings).toEqual([]);
});

test('the cached audit of a project that has changed since is replaced, not taken for damage', async () => {
  const project = writeTree({ 'playwright.config.js': '' });
  const record = `audits/${encodeURIComponent(project)}.json`;
  const state = new StateStore(writeTree({ [record]: readFileSync(fixture('audit-cache.json')) }));
  await auditEnrichment(project, state, { timeLimitMs: 50_000, boundary: project });
  expect(state.warnings).toEqual([]);
  expect(JSON.parse(readFileSync(join(state.dir, record), 'utf8'))).not.toEqual(json('audit-cache.json'));
});

test('a file in the outbox still waits for its server', async () => {
  const [folder = ''] = readdirSync(fixture('outbox'));
  const [name = ''] = readdirSync(fixture(`outbox/${folder}`));
  const temp = restore(`outbox/${folder}`, folder.replace('-v1-0-', `-v1-${process.getuid?.()}-`));
  await using outbox = new Outbox(temp, serverName({ host: '127.0.0.1', port: 35_281 }));
  const { value } = await outbox.claims().next();
  expect(value).toMatchObject({ name, refusals: 0, content: readFileSync(fixture(`outbox/${folder}/${name}`)) });
});

test('a container is known by its labels, and expires when they say', () => {
  const [container] = json('containers.json');
  const after = (seconds: number) => classifyContainers([container], container.Created + seconds, () => undefined);
  const known = { role: 'run', key: '91716c5e85', owner: '50eca02c712c:2383:60947', waiting: false };
  expect(after(3620)).toMatchObject([{ ...known, leftover: false }]);
  expect(after(3621)).toMatchObject([{ leftover: true }]);
  expect(Object.keys(labelsFor('shop', 'run', 1000))).toEqual(expect.arrayContaining(Object.keys(container.Labels)));
});

test('a debug folder is still ours to reuse, and its next manifest has the same fields', () => {
  using folder = openDebugFolder(restore('debug', 'shop'), 'shop');
  expect(readdirSync(folder.path)).toContain('manifest.json');

  const manifest = json('debug/manifest.json');
  const tests = manifest.tests.map(({ title, agent_name, status, duration_ms, error, artifacts }) => {
    const evidence = Object.entries(artifacts).map(([kind, path]) => ({ kind, path }));
    return {
      agent: { name: agent_name },
      test: { title, verdict: status, seconds: duration_ms / 1000, error, evidence },
    };
  });
  const run = {
    taskId: md5('shop'),
    generated: new Date(manifest.generated),
    workerMode: 'local',
    browser: 'chromium',
  };
  expect(JSON.parse(manifestJson({ ...run, tests, unmeasured: [], warnings: [] }))).toMatchObject(manifest);
});
