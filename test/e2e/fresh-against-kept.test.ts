/** `npm run test:kept` tries every habit that is not undone, and many mixtures of the others. `PROPERTY_SEED` picks others. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keptTask } from '../support/kept-task.ts';
import { type Monitored, monitor } from '../support/monitor.ts';
import { NOT_UNDONE, specWith, UNDONE } from '../support/test-habits.ts';

const WIDE = process.env.KEPT_WIDE === '1';
const seed = Number(process.env.PROPERTY_SEED ?? 1);
const SETTINGS = { page_metrics: true, auto_phases: true, global_timeout: 120 };

/** Some of the habits, or all, in an order that the seed decides. */
function mixtures<T>(habits: Record<string, T>, count: number, size: { minLength: number; maxLength?: number }) {
  return fc.sample(fc.shuffledSubarray(Object.entries(habits), size), { seed, numRuns: count });
}

/** All that a run says but its times, and the figures of a page's load that vary from run to run. */
function findings(run: Monitored): Record<string, unknown> {
  const { modules } = run.agent('t');
  const steady = modules.filter(
    ({ name, data }) => /status$|^Requests$|^Failed requests$|errors$/.test(name) || String(data).startsWith('found'),
  );
  return Object.fromEntries(steady.map(({ name, data, description }) => [name, data === 0 ? description : data]));
}

async function compare(habits: Record<string, string>, keptRuns: number) {
  const spec = specWith(habits);
  const fresh = findings(await monitor(spec, SETTINGS));
  expect(fresh).toMatchObject({ 'Global status': 1 });
  expect(Object.keys(fresh)).toEqual(expect.arrayContaining(Object.keys(habits)));

  const task = keptTask({ ...SETTINGS, reuse_browser: true });
  const after = [];
  for (let count = 0; count < keptRuns; count++) {
    const run = await task.run(spec);
    expect(findings(run)).toEqual(fresh);
    after.push({ warning: /starts cold: .*/.exec(run.info)?.[0], containers: await task.containers() });
  }
  return after;
}

const all = Object.keys(UNDONE).length;
const undone = [...mixtures(UNDONE, 1, { minLength: all }), ...mixtures(UNDONE, WIDE ? 12 : 0, { minLength: 1 })];

test.each(undone.map((habits, index) => [index, habits.length, habits] as const))(
  'mixture %d, of %d habits that are undone, gives the findings of a fresh container in a kept one',
  async (_index, _count, habits) => {
    const after = await compare(Object.fromEntries(habits), WIDE ? 4 : 2);
    const containers = [after[0]?.containers[0] ?? 'a container'];
    expect(after).toEqual(after.map(() => ({ warning: undefined, containers })));
  },
);

// Pasting is seen only as it happens. Unit tests cover the habits that show in the code.
const notUndone = Object.entries(NOT_UNDONE).filter(([name]) => WIDE || name === 'pasting');
const company = mixtures(UNDONE, notUndone.length, { minLength: 0, maxLength: 4 });

test.each(notUndone.map(([name, [words, body]], index) => [name, words, body, company[index] ?? []] as const))(
  'after %s the next run starts cold, with the findings of a fresh container',
  async (name, words, body, others) => {
    const after = await compare({ ...Object.fromEntries(others), [name]: body }, 2);
    expect(after).toEqual(after.map(() => ({ warning: expect.stringContaining(words), containers: [] })));
  },
);
