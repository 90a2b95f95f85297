import { tmpdir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { HealthMonitor, LAST_CHECK_MS } from '../../../docker/health/health-monitor.ts';
import { JobClock } from '../../../docker/job/job-clock.ts';
import { PATIENCE_MS } from '../../../docker/network/upstream.ts';
import { type Frame, MAX_IDLE_MS } from '../../../docker/protocol/frames.ts';
import { JobFault } from '../../../docker/protocol/job-fault.ts';
import { attempt, begun, failing, plan } from '../../support/frames.ts';

const alive = async () => {};
const frozen = () =>
  new Promise<void>((_, reject) => setTimeout(reject, PATIENCE_MS, new JobFault('proxy', 'Frozen.', '')));

test.each([
  ['frozen', frozen, ['failed late', 'still running']],
  ['alive', alive, []],
])('before the deadline, a proxy that is %s is reported for the attempts in doubt', async (_, ping, expected) => {
  vi.useFakeTimers();
  const told = new Set<string>();
  const health = new HealthMonitor(
    tmpdir(),
    (frame) => frame.type === 'health' && frame.report.proxy && told.add(frame.id),
  );
  health.begin({ proxy: { ping, onTrouble: () => {} } });
  new JobClock(20_000, () => {}).before(LAST_CHECK_MS, () => health.checkUnfinished());
  await vi.advanceTimersByTimeAsync(17_000);
  const frames = [attempt('passed late'), attempt('failed late', failing('timeout')), begun('still running')];
  for (const frame of frames.flat()) health.see(frame, 0);
  expect([...told]).toEqual([]);
  await vi.advanceTimersByTimeAsync(2999);
  expect([...told].sort()).toEqual(expected);
});

test.each<[string, Frame[], number]>([
  ['ends early while no test runs', [], MAX_IDLE_MS],
  ['ends early after its last test', [...plan(['t']), ...attempt('t')], MAX_IDLE_MS],
  ['has all its time while one does', [...plan(['t']), ...begun('t')], 3_600_000],
])('a job of an hour %s', (_, frames, endsAtMs) => {
  vi.useFakeTimers();
  const [clock, ended] = [new JobClock(3_600_000, () => {}), vi.fn()];
  clock.before(0, ended);
  for (const frame of frames) clock.see(frame);
  vi.advanceTimersByTime(endsAtMs - 1);
  expect(ended).not.toBeCalled();
  vi.advanceTimersByTime(1);
  expect(ended).toBeCalledTimes(1);
});

test.each([
  ['a test that has had half the run', 10_000, true],
  ['a test that may yet finish', 45_000, false],
])('shortly before the deadline, %s', (_, beganAtMs, interrupted) => {
  vi.useFakeTimers();
  const interrupt = vi.fn();
  const clock = new JobClock(60_000, interrupt);
  vi.advanceTimersByTime(beganAtMs);
  for (const frame of [...plan(['t']), ...begun('t')]) clock.see(frame);
  vi.advanceTimersByTime(57_000 - beganAtMs);
  expect([clock.interrupted, interrupt.mock.calls.length]).toEqual([interrupted, Number(interrupted)]);
});
