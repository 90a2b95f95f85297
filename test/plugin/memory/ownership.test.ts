import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Frame } from '../../../docker/protocol/frames.ts';
import { CLAIMS } from '../../../plugin/memory/ownership.ts';
import { md5 } from '../../../plugin/report/identity.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { tempDir } from '../../support/files.ts';
import { attempt, FINISHED, plan } from '../../support/frames.ts';
import { type ReportOptions, reported } from '../../support/report.ts';

const HOUR_MS = 3_600_000;
const [one, two] = [md5('1'), md5('12')];
const passing = (title: string): (Frame | Frame[])[] => [plan([title]), attempt(title), FINISHED];
const later = (ms: number) => vi.setSystemTime(Date.now() + ms);

afterEach(() => vi.useRealTimers());

/** Runs tasks on one server, and gives the agent of each run. */
function server(title: string) {
  const state = new StateStore(tempDir());
  const run = async (task: string, options: Partial<ReportOptions> = {}, frames = passing(title)) => {
    later(10);
    const { agents } = await reported(frames, { state, task, written: [title], ...options });
    const warning = agents[0]?.modules.find(({ name }) => name === 'Runner status')?.description;
    return { name: agents[0]?.name, alias: agents[0]?.alias, since: agents[0]?.record?.since, warning };
  };
  const first = { name: `a${md5(title)}`, alias: `Playwright - ${title}` };
  const second = { name: `a${md5(`${title} @${two}`)}`, alias: `Playwright - ${title} (task 12)` };
  return { state, run, first, second };
}

describe.each(['test', 'checkout'])('two tasks of the wizard with the title %j', (title) => {
  test('the first keeps the agent, and even a fault of the second goes elsewhere', async () => {
    const { run, first, second } = server(title);
    expect(await run(one)).toMatchObject(first);
    expect(await run(two, {}, [])).toMatchObject(second);
    expect([await run(one), await run(two)]).toMatchObject([
      { ...first, warning: 'OK' },
      { ...second, warning: 'OK' },
    ]);
    later(HOUR_MS);
    expect([await run(two), await run(one)]).toMatchObject([second, first]);
  });

  test('it stays with the task that had it before an upgrade, whichever runs first', async () => {
    const { state, run, first, second } = server(title);
    await run(one, {}, passing('another'));
    await state.write(CLAIMS, first.name, { [md5(one)]: 1 });
    expect([await run(two, { group: '13' }), await run(one)]).toMatchObject([second, first]);
  });

  test('tasks that first run at the same moment get an agent each', async () => {
    const { run, first } = server(title);
    const names = await Promise.all([...'12345'].map(async (id) => (await run(md5(id))).name));
    expect([new Set(names).size, names.includes(first.name)]).toEqual([5, true]);
  });
});

test('a task that has lost its agent to another does not retire it', async () => {
  const { state, run, first, second } = server('checkout');
  await run(one);
  later(HOUR_MS);
  expect(await run(two)).toMatchObject(first);
  const { agents } = await reported(passing('checkout'), { state, task: one });
  expect(agents.map(({ alias }) => alias)).toEqual([second.alias.replace('12', '1')]);
});

describe('a task that replaces another', () => {
  const listing = (...ids: number[]) => ({ consoleTasks: async () => ids });

  test('takes over its agent and its history at once, when the console says that the other was deleted', async () => {
    const { run, first } = server('checkout');
    const { since } = await run(one);
    expect(await run(two, listing(12))).toMatchObject({ ...first, since });
    expect(await run(two)).toMatchObject(first);
  });

  test('without word from the console, does so once the other has missed two runs', async () => {
    const { run, first, second } = server('checkout');
    await run(one);
    expect(await run(two)).toMatchObject(second);
    later(601_000);
    expect(await run(two)).toMatchObject(first);
  });

  test.each([
    ['is in another group', {}, { ...listing(12), group: '13' }],
    ['is only paused', {}, listing(1, 12)],
    ['is run by hand', { manual: true }, {}],
  ])('does not if the other %s', async (_, ofOther, own) => {
    const { run, second } = server('checkout');
    await run(one, ofOther);
    later(HOUR_MS);
    expect(await run(two, own)).toMatchObject(second);
  });

  test('keeps its own agent once that has a history', async () => {
    const { run, second } = server('checkout');
    await run(one);
    await run(two, listing(1, 12));
    later(25 * HOUR_MS);
    expect(await run(two, listing(12))).toMatchObject(second);
  });

  test('takes over a test that was moved to it', async () => {
    const { run, first } = server('checkout');
    await run(one);
    await run(one, {}, passing('another'));
    expect(await run(two, listing(1, 12))).toMatchObject(first);
  });

  test('takes over from a command line', async () => {
    const { run, first } = server('checkout');
    await run('from cron');
    expect(await run(two)).toMatchObject(first);
  });
});

test('tasks that are run by hand share an agent, and both are warned while the other goes on', async () => {
  const { run, first } = server('checkout');
  await run('one');
  expect(await run('two')).toMatchObject({ ...first, warning: expect.stringMatching(/of task "one".*Agent prefix/) });
  expect((await run('one')).warning).toContain('of task "two"');
  later(HOUR_MS);
  expect((await run('one', { manual: true })).warning).toBe('OK');
});
