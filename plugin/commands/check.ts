/** `pandora_playwright check`: tries each link of a task's chain, and says how to mend the first that is broken. */

import { plural } from '../../docker/common/words.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { TryLink } from '../../runner/backends/backend.ts';
import { explain, Fault } from '../../runner/fault.ts';
import type { Location } from '../../runner/locations/location.ts';
import { planFor } from '../../runner/plan/plan-for.ts';
import type { Scope } from '../../runner/scope.ts';
import { checkoutOf, localSource, shortId } from '../../runner/source/source.ts';
import { openLocations } from '../backends/open-locations.ts';
import { EXIT, type ExitCode } from '../exit-code.ts';
import { measure } from '../measure.ts';
import { noMemory } from '../memory/memory.ts';
import {
  readTentacleOptions,
  serverName,
  TENTACLE_OPTIONS,
  type TentacleOptions,
} from '../outputs/tentacle/tentacle-options.ts';
import { indent, terminalStyle } from '../outputs/terminal/style.ts';
import { print } from '../print.ts';
import { StateStore } from '../state/store.ts';
import { readLocations } from '../task/locations.ts';
import { planRequest } from '../task/plan-request.ts';
import { readTask, type Task } from '../task/task.ts';
import { commandLine, parse } from './command-line.ts';
import { scopeFor } from './scope.ts';
import { TASK_OPTIONS, taskFiles } from './task-options.ts';
import { parentLimitMs, processDeadline } from './time-limit.ts';

const CHECK_SECONDS = 120;
const TENTACLE_MS = 15_000;

/** Starts the browser and draws a page, without any network, and notes what the image lacks. */
const PROBE = `import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { test, expect } from '@playwright/test';
test('probe', async ({ page, browser }) => {
  await page.setContent('<h1>probe</h1>');
  await expect(page.locator('h1')).toBeVisible();
  test.info().annotations.push({ type: 'version', description: browser.version() });
  if (spawnSync('certutil').error) test.info().annotations.push({ type: 'no certutil' });
  if (!existsSync('/pandora/playwright.config.debug.ts')) test.info().annotations.push({ type: 'no debug config' });
});`;

/** What a task says of its own tests must not leave the probe out, or cut it short. */
const PROBE_SETTINGS = {
  retries: 0,
  global_timeout: 60,
  project_grep: '',
  project_names: '',
  project_config: '',
  project_files: '',
  shards: 1,
};

/** What the probe's notes mean. Our Dockerfile adds both to what the vendor's image has. */
const LACKS = new Map([
  ['no certutil', 'The image has no certutil, so ca_bundle cannot be used on it.'],
  ['no debug config', 'The image has no /pandora/playwright.config.debug.ts, for running a test inside it by hand.'],
]);

interface ProbeResult {
  versions: string;
  /** What the image lacks and this task can do without. */
  notes: string[];
  warnings: string[];
}

export async function run(argv: readonly string[]): Promise<ExitCode> {
  const usage =
    '$0 check -c CONF [-S SERVER]\n\nTries the project, SSH, the engine, the image, the browser and, with -S, Tentacle.';
  const args = parse(commandLine(usage).options({ ...TASK_OPTIONS, ...TENTACLE_OPTIONS }), argv);
  const tentacle = args.server === undefined ? undefined : await readTentacleOptions(args);
  const files = taskFiles(args, `check ${process.pid}`);
  const plain = await readTask(files);
  // A task's tests are read only if a test file is named, though a project then takes its place.
  const task = plain.settings.project ? await readTask({ ...files, test: '' }) : plain;
  const scope = scopeFor(task, processDeadline(CHECK_SECONDS, parentLimitMs()), args.verbose);
  const [{ redactor }, state] = [scope, new StateStore()];

  const tryLink = printing(redactor, print);
  const valid = await works(checkTask(task, tryLink));
  const project = !valid || !task.source || (await works(checkProject(task, tryLink, scope)));
  const worker = valid && (await checkWorkers(task, state, scope));
  const delivery = !tentacle || (await works(checkDelivery(tentacle, tryLink)));
  for (const warning of [...task.warnings, ...state.warnings]) print(`Warning: ${redactor.text(warning)}\n`);
  return project && worker && delivery ? EXIT.ok : EXIT.failed;
}

function works(chain: Promise<void>): Promise<boolean> {
  return chain.then(() => true).catch(() => false);
}

function checkTask({ fault, settings }: Task, tryLink: TryLink): Promise<void> {
  const count = readLocations(settings).lines.length;
  const workers = count > 0 ? plural(count, 'location') : `a ${settings.worker_mode} worker`;
  return tryLink(
    'Task',
    () => (fault ? Promise.reject(fault) : Promise.resolve()),
    () => `valid, with ${workers}`,
  );
}

/** Fetches the project and finds its tests, but runs none. */
async function checkProject(task: Task, tryLink: TryLink, scope: Scope): Promise<void> {
  await using plan = await planFor(task.source, planRequest(task), scope);
  const checkout = checkoutOf(plan.files);
  const from = checkout ? `commit ${shortId(checkout.commit)} of ${checkout.origin}` : task.settings.project;
  const count = new Set(plan.jobs.map(({ needs }) => needs?.project)).size;
  await tryLink(
    'Project',
    () => (plan.fault ? Promise.reject(plan.fault) : Promise.resolve()),
    () => `${from}, with ${plural(count, 'Playwright config')}`,
  );
  for (const warning of [...(checkout?.warnings ?? []), ...plan.warnings])
    print(`Warning: ${scope.redactor.text(warning)}\n`);
}

/** Locations are tried side by side, and each one's findings are printed together. */
async function checkWorkers(task: Task, state: StateStore, scope: Scope): Promise<boolean> {
  const probing = { ...task, settings: { ...task.settings, ...PROBE_SETTINGS } };
  await using locations = await openLocations(probing, { state, urgent: true }, scope);
  const checks = locations.list.map(async (location) => {
    const { name } = location;
    const lines = name ? [`\n${name}\n`] : [];
    const say = name ? (line: string): void => void lines.push(line) : print;
    return { sound: await works(checkWorker(probing, location, scope, say)), lines };
  });
  for (const check of checks) print((await check).lines.join(''));
  return (await Promise.all(checks)).every(({ sound }) => sound);
}

async function checkWorker(task: Task, location: Location, scope: Scope, say: (line: string) => void): Promise<void> {
  const tryLink = printing(scope.redactor, say);
  await location.backend.check(tryLink);
  const { notes, warnings } = await tryLink(
    'Browser',
    () => probe(task, location, scope),
    ({ versions }) => `${task.settings.browser} ${versions}`,
  );
  for (const note of notes) say(`Note: ${note}\n`);
  for (const warning of warnings) say(`Warning: ${warning}\n`);
}

async function probe(task: Task, location: Location, scope: Scope): Promise<ProbeResult> {
  const probing = { ...task, source: localSource({ kind: 'file', text: PROBE }) };
  const locations = { list: [location], policy: { mode: 'failover' as const } };
  const { verdicts } = await measure(probing, noMemory(task), { locations }, scope);
  const { fault, tests, versions, warnings } = verdicts;
  if (fault) throw fault;
  const annotations = tests[0]?.annotations ?? [];
  const notes = annotations.flatMap(({ type }) => LACKS.get(type) ?? []);
  const version = annotations.find(({ type }) => type === 'version')?.description;
  if (version)
    return { versions: `${version}, Playwright ${versions.playwright}, Node ${versions.node}`, notes, warnings };
  throw new Fault('browser', `The browser starts but cannot show a page: ${tests[0]?.error}`, {
    remedy: "Check the image's libraries and fonts, and memory_limit_mb.",
  });
}

async function checkDelivery(tentacle: TentacleOptions, tryLink: TryLink): Promise<void> {
  const { checkTentacle } = await import('../outputs/tentacle/tentacle-client.ts');
  await tryLink(
    'Tentacle',
    () => checkTentacle(tentacle, AbortSignal.timeout(TENTACLE_MS)),
    () => serverName(tentacle),
  );
}

function printing(redactor: Redactor, say: (line: string) => void): TryLink {
  const style = terminalStyle();
  return async (link, attempt, finding) => {
    try {
      const found = await attempt();
      say(`${style.good('ok    ')}  ${link.padEnd(8)}  ${redactor.line(finding(found))}\n`);
      return found;
    } catch (thrown) {
      say(
        `${style.bad('FAILED')}  ${link.padEnd(8)}  ${indent(redactor.text(explain(Fault.from(thrown))), 18).trimStart()}\n`,
      );
      throw thrown;
    }
  };
}
