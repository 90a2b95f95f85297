/** `npm run soak [-- RUNS [PATTERN]]`: mixed runs with injected faults, on engines of its own. Prints a Markdown table. */

import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { succeeds } from './command.ts';
import { CONTRACT_IMAGE, ensureImages } from './environment/images.ts';
import { openOffices } from './environment/offices.ts';
import { type PrivateEngine, startPrivateEngine } from './environment/private-engine.ts';
import { launchShop, launchSite } from './environment/site.ts';
import { waitFor } from './environment/wait.ts';
import { BREAKABLE_SITE } from './soak/breakable-site.ts';
import { JUDGE_SCENARIOS } from './soak/judge-scenarios.ts';
import { KEPT_SCENARIOS } from './soak/kept-scenarios.ts';
import { INTERVAL_SECONDS, Lane, type Mode, type Verdict } from './soak/lane.ts';
import { LOCATION_SCENARIOS } from './soak/location-scenarios.ts';
import { PROJECT_SCENARIOS } from './soak/project-scenarios.ts';
import { SCENARIOS, type Scenario } from './soak/scenarios.ts';
import { SITE_SCENARIOS } from './soak/site-scenarios.ts';

interface Result extends Verdict {
  scenario: Scenario;
  mode: Mode;
  right: boolean;
}

/** Longer than any soak. */
const SITE_SECONDS = 24 * 3600;

/** The tasks that run side by side. */
const LANES: Mode[] = ['fresh', 'fresh', 'kept', 'kept'];

const KINDS = [SCENARIOS, JUDGE_SCENARIOS, SITE_SCENARIOS, KEPT_SCENARIOS, PROJECT_SCENARIOS, LOCATION_SCENARIOS]
  .flat()
  .filter(({ name }) => new RegExp(process.argv[3] ?? '').test(name));
if (KINDS.length === 0) throw new Error(`No kind of run matches ${process.argv[3]}.`);

/** The kinds interleaved, so that a short soak meets each once before any twice. */
const ROUND = Array.from({ length: Math.max(...KINDS.map(({ share }) => share)) }, (_, turn) =>
  KINDS.filter(({ share }) => share > turn),
).flat();

const runs = Number(process.argv[2] ?? 200);
if (!Number.isInteger(runs) || runs < 1) throw new Error('Give the number of runs, as in: npm run soak -- 25');

const [engine, madrid] = await Promise.all([startPrivateEngine('soak'), startPrivateEngine('soak-madrid')]);
const dir = mkdtempSync(join(tmpdir(), 'pandora-soak-'));
try {
  process.exitCode = (await soak(engine, madrid, dir)) ? 0 : 1;
} finally {
  await Promise.all([engine.stop(), madrid.stop()]);
  rmSync(dir, { recursive: true });
}

async function soak(engine: PrivateEngine, madrid: PrivateEngine, dir: string): Promise<boolean> {
  const { docker } = engine;
  for (const one of [engine, madrid]) {
    await ensureImages(one.docker);
    await one.docker('volume', 'prune', '--force');
  }
  const offices = await openOffices(madrid, engine, dir);
  const shop = await launchShop(docker, CONTRACT_IMAGE, SITE_SECONDS);
  const breakable = await launchSite(docker, CONTRACT_IMAGE, BREAKABLE_SITE, { lifetimeSeconds: SITE_SECONDS });
  const rig = { engine, shopUrl: shop.url, breakable, offices, scratch: join(dir, 'scratch') };
  mkdirSync(rig.scratch);

  const beganAtMs = performance.now();
  const lanes = LANES.map((mode, index) => new Lane(rig, dir, `soak-${index}`, mode));
  // One iterator for all lanes: each takes the next run as it becomes free.
  const turns = Array.from({ length: runs }).keys();
  const results = (await Promise.all(lanes.map((lane) => work(lane, turns)))).flat();
  const seconds = Math.round((performance.now() - beganAtMs) / 1000);

  await Promise.all([shop.stop(), breakable.stop(), offices.stop()]);
  const listed = async (...args: string[]): Promise<string[]> =>
    `${await docker(...args)}\n${await madrid.docker(...args)}`.split('\n').filter(Boolean);
  const containers = (): Promise<string[]> => listed('ps', '--all', '--format={{.Names}} ({{.Status}})');
  const idleMs = (3 * INTERVAL_SECONDS + 15) * 1000;
  await succeeds(waitFor('the kept container to end', async () => (await containers()).length === 0, idleMs));
  const drafts = lanes.flatMap((lane) => lane.stateFiles()).filter((path) => !path.endsWith('.json'));
  const left = {
    containers: await containers(),
    volumes: await listed('volume', 'ls', '--quiet'),
    'temporary files': [...readdirSync(rig.scratch), ...drafts],
  };

  const machine = `${cpus().length} cores (${cpus()[0]?.model}), Docker ${await docker('version', '--format={{.Server.Version}}')}`;
  const counts = Object.entries(left).map(([what, names]) => `${names.length} ${what}`);
  console.log(`\n${table(results)}\n`);
  console.log(
    `${runs} runs, ${LANES.length} at a time, took ${seconds} s on ${machine}. Left afterwards: ${counts.join(', ')}.`,
  );
  const leftovers = Object.values(left).flat();
  for (const name of leftovers) console.error(`Left: ${name}`);
  return leftovers.length === 0 && results.every(({ right }) => right);
}

async function work(lane: Lane, turns: Iterable<number>): Promise<Result[]> {
  const results: Result[] = [];
  for (const turn of turns) {
    const scenario = ROUND[turn % ROUND.length] as Scenario;
    const jitterMs = (turn * 137) % 1500;
    const verdict = await (await scenario.start(lane, jitterMs)).done;
    const { allowed, says = /./ } = scenario;
    const right = allowed.some((outcome) => outcome === verdict.outcome) && says.test(verdict.detail);
    const mode = scenario.alwaysKept ? 'kept' : lane.mode;
    const line = `${turn + 1}/${runs} ${scenario.name} (${mode}): ${verdict.outcome}`;
    console.error(right ? line : `${line}, WRONG. ${verdict.detail.slice(0, 2000)}`);
    results.push({ ...verdict, scenario, mode, right });
  }
  return results;
}

function table(results: readonly Result[]): string {
  const row = (name: string, expected: string, some: readonly Result[]): string =>
    `| ${name} | ${expected} | ${some.length} | ${some.filter(({ mode }) => mode !== 'fresh').length} | ${some.filter(({ right }) => right).length} |`;
  const rows = KINDS.map((kind) =>
    row(
      kind.name,
      kind.allowed.join(' or '),
      results.filter(({ scenario }) => scenario === kind),
    ),
  );
  const head = ['| Run | True result | Runs | In a kept container | Right |', '| --- | --- | --: | --: | --: |'];
  return [...head, ...rows, row('All', '', results)].join('\n');
}
