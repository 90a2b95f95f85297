import { expect, test, vi } from 'vitest';
import type { Task } from '../../../plugin/view/browser/model/answers.ts';
import { forceRun } from '../../../plugin/view/browser/model/force-run.ts';

const record = (at: number, verdict = 'failed', more = {}) =>
  JSON.stringify({ v: 1, at, verdict, since: 1, phases: [], ...more });

/** A task that is forced at once, goes through `states` ten seconds apart, and stays in the last. */
function forcing(...states: [Task['state'], string][]) {
  const said = new Set<string>();
  let latest = states[0]?.[1] ?? '';
  const force = vi.fn(async () => ({ forced: true, record: latest, now: 10_000 }));
  const result = forceRun({
    force,
    progress: async () => {
      const [state, record] = (states.length > 1 ? states.shift() : states[0]) as [Task['state'], string];
      if (!record) throw new Error('No answer.');
      latest = record;
      return { state, record };
    },
    say: (message) => said.add(message),
    pause: async () => 10_000,
  });
  return { result, said, force };
}

test('a result that Tentacle brings after the task has ended still counts', async () => {
  const { result } = forcing(['running', record(1)], ['idle', record(1)], ['idle', record(2, 'passed')]);
  expect(await result).toMatchObject({ at: 2, verdict: 'passed' });
});

test('a task that ends without a result points to its summary', async () => {
  await expect(forcing(['running', record(1)], ['idle', record(1)]).result).rejects.toThrow("task's summary");
});

test('a task that no server takes is said to wait, and is given up in the end', async () => {
  const { result, said } = forcing(['queued', record(1)]);
  await expect(result).rejects.toThrow('Discovery server is running');
  expect([...said].at(-1)).toContain('busy with other tasks, or not running');
});

test('a run that was handed over is waited for, through a dropped request', async () => {
  const waiting = Array.from({ length: 30 }, (): [Task['state'], string] => ['idle', record(1)]);
  expect(await forcing(...waiting, ['idle', ''], ['idle', record(2)]).result).toMatchObject({ at: 2 });
  await expect(forcing(['idle', record(1)], ['idle', '']).result).rejects.toThrow('No answer.');
});

test('a run that had begun before the order does not count, and another is asked for', async () => {
  const [earlier, mine] = [record(2, 'failed', { began: 5000 }), record(3, 'passed', { began: 11_000 })];
  const { result, force } = forcing(['idle', record(1)], ['idle', earlier], ['idle', mine]);
  expect(await result).toMatchObject({ at: 3 });
  expect(force).toHaveBeenCalledTimes(2);
});

test('it says when hours or cron hold the run back', async () => {
  await expect(forcing(['idle', record(1, 'passed', { hours: '08:00-09:00 UTC' })]).result).rejects.toThrow(
    "outside the task's hours",
  );
  const { result, said } = forcing(['idle', record(1, 'passed', { cron: '0 * * * *' })], ['idle', record(2)]);
  await result;
  expect([...said].at(-1)).toContain('only when its cron, 0 * * * *, matches');
});
