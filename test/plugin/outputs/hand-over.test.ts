import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { HandOver } from '../../../plugin/outputs/hand-over/hand-over.ts';
import { reply } from '../../../plugin/outputs/hand-over/start.ts';
import type { Report } from '../../../plugin/report/agent.ts';
import { offHoursReport } from '../../../plugin/report/off-hours.ts';
import { readSettings } from '../../../plugin/task/read-settings.ts';
import type { Task } from '../../../plugin/task/task.ts';
import { tempDir, writeTree } from '../../support/files.ts';
import { SCHEDULE } from '../../support/report.ts';

vi.mock('../../../plugin/outputs/hand-over/start.ts', () => ({ reply: vi.fn(async () => true) }));
afterEach(() => vi.unstubAllEnvs());

test('the first start after the night replies at once, with the agents of the last run', async () => {
  vi.stubEnv('PANDORA_PLAYWRIGHT_STATE_DIR', tempDir());
  const task = { name: 'shop', hours: '08:00-18:00 UTC', settings: readSettings([]).settings } as Task;
  const args = { spool: tempDir(), test: join(writeTree({ test: '' }), 'test'), group: '10', interval: '300' };
  /** Gives the agents that the start named before it had a result. */
  const start = async (report: Report): Promise<string[]> => {
    vi.mocked(reply).mockClear();
    const output = new HandOver({ ...args, replyBy: String(Date.now() + 50_000) }, task);
    await output.begin();
    const early = vi.mocked(reply).mock.calls.flatMap(([{ json }]) => JSON.parse(json).monitoring_data);
    await output.deliver(report);
    return early.map(({ agent_data }) => agent_data.agent_name);
  };
  const night = offHoursReport(task, undefined, SCHEDULE, Date.parse('2027-01-08T23:00Z'))?.report as Report;

  await start({ summary: {}, info: [], agents: [{ name: 'a1', alias: 'A', modules: [] }] });
  await start(night);
  expect(await start(night)).toEqual(['a1']);
});
