import { setTimeout as sleep } from 'node:timers/promises';
import type { Lane, Outcome, Started, Tests, Verdict } from './lane.ts';

/** One kind of run. Its test is titled `t`. */
export interface Scenario {
  name: string;
  /** How many of the runs in a round are of this kind. */
  share: number;
  /** The results that are true of it. */
  allowed: Outcome[];
  /** What its output must say, so that one fault cannot pass for another. */
  says?: RegExp;
  /** It keeps its container, whichever lane it runs in. */
  alwaysKept?: boolean;
  /** Returns the run to judge. `jitterMs` varies the moment at which a fault is injected. */
  start(lane: Lane, jitterMs: number): Promise<Pick<Started, 'done'>> | Pick<Started, 'done'>;
}

const OPENS_SHOP = `await test.step('open', () => page.goto(process.env.SHOP_URL));`;
export const PASSES = `test('t', () => test.step('open', async () => expect((await fetch(process.env.SHOP_URL)).ok).toBe(true)));`;
const WAITS = `test('t', () => { require('node:fs').writeFileSync('/tmp/reached', ''); return new Promise(() => {}); });`;
const HOGS = `test('t', () => { for (const kept = []; ; ) kept.push(Buffer.alloc(50e6, 1)); });`;

export const SCENARIOS: Scenario[] = [
  plain('A browser test passes', 4, 'up', `test('t', async ({ page }) => { ${OPENS_SHOP} });`),
  plain('An API test passes', 3, 'up', PASSES),
  plain(
    'A browser test fails, quoting a secret',
    2,
    'down',
    `test('t', async ({ page }) => { ${OPENS_SHOP} expect(await page.title()).toBe(process.env.TOKEN); });`,
  ),
  plain(
    'A step hangs',
    1,
    'down',
    `test('t', () => { test.setTimeout(500); return test.step('s', () => new Promise(() => {})); });`,
  ),
  plain("The test's worker dies", 1, 'down', `test('t', () => process.exit(1));`),
  plain(
    'The test prints 100 MB',
    1,
    'up',
    `test('t', () => { for (let n = 0; n < 100; n++) console.log('x'.repeat(1e6)); });`,
  ),
  kind('A syntax error', 'fault', /SyntaxError/, `test('t', () => {`),
  kind('The memory limit', 'fault', /memory limit of 500 MB/, HOGS, { memory_limit_mb: 500 }),
  kind('A missing image', 'fault', /docker pull/, PASSES, { docker_image: 'absent:1' }),
  kind('A bad setting', 'fault', /browser_width must be/, PASSES, { browser_width: 'wide' }),
  {
    name: 'The deadline cuts a test off',
    share: 1,
    allowed: ['down', 'fault'],
    says: /deadline cut it off|s ran out/,
    start: (lane) => lane.start(WAITS, { run_timeout: 6 }),
  },
  {
    name: 'No engine answers',
    share: 1,
    allowed: ['fault'],
    says: /does not answer/,
    start: (lane) => lane.start(PASSES, {}, { env: { DOCKER_HOST: `unix://${lane.dir}/absent.sock` } }),
  },
  {
    name: 'Damaged state',
    share: 1,
    allowed: ['up'],
    start: (lane) => {
      lane.damageState();
      return lane.start(PASSES);
    },
  },
  {
    name: 'SIGTERM at a varying moment',
    share: 2,
    allowed: ['fault'],
    says: /stopped by SIGTERM/,
    start: (lane, jitterMs) => signalled(lane, 'SIGTERM', jitterMs),
  },
  {
    name: 'The run after a SIGKILL at a varying moment',
    share: 2,
    allowed: ['up'],
    start: async (lane, jitterMs) => {
      await (await signalled(lane, 'SIGKILL', jitterMs)).done;
      return lane.start(PASSES);
    },
  },
  {
    name: 'The container is killed',
    share: 1,
    allowed: ['fault'],
    says: /container was stopped/,
    start: async (lane) => {
      const run = lane.start(WAITS);
      await lane.docker('kill', await lane.reached());
      return run;
    },
  },
  {
    name: 'A second start overrides the first',
    share: 1,
    allowed: ['fault'],
    says: /container was stopped/,
    start: async (lane) => {
      const first = lane.start(WAITS);
      await lane.reached();
      await lane.start(PASSES, { override_container: 1 }).done;
      return first;
    },
  },
];

/** A kind that is one run of `tests`. */
export function kind(name: string, outcome: Outcome, says: RegExp, tests: Tests, settings = {}): Scenario {
  return { name, share: 1, allowed: [outcome], says, start: (lane) => lane.start(tests, settings) };
}

/** A kind of several runs and steps. `play` resolves to the verdict of the last, and throws if an earlier one is wrong. */
export function sequence(
  name: string,
  outcome: Outcome,
  says: RegExp,
  play: (lane: Lane) => Promise<Verdict>,
): Scenario {
  const start = (lane: Lane): Pick<Started, 'done'> => ({
    done: play(lane).catch((thrown): Verdict => ({ outcome: 'invalid', detail: String(thrown) })),
  });
  return { name, share: 1, allowed: [outcome], says, start };
}

/** For a run that a sequence needs before its last. */
export async function mustBe(expected: Outcome, { done }: Started): Promise<Verdict> {
  const verdict = await done;
  if (verdict.outcome !== expected)
    throw new Error(`An earlier run was ${verdict.outcome}, not ${expected}: ${verdict.detail}`);
  return verdict;
}

function plain(name: string, share: number, outcome: Outcome, source: string, settings = {}): Scenario {
  return { name, share, allowed: [outcome], start: (lane) => lane.start(source, settings) };
}

/** Counts from the first line of the trace, by when the runner is ready for signals. */
async function signalled(lane: Lane, signal: NodeJS.Signals, afterMs: number): Promise<Started> {
  const run = lane.start(WAITS, {}, { verbose: true });
  await Promise.race([run.traced, run.done]);
  await sleep(afterMs);
  run.kill(signal);
  return run;
}
