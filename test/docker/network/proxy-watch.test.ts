import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ProxyWatch } from '../../../docker/network/proxy-watch.ts';
import { PATIENCE_MS } from '../../../docker/network/upstream.ts';
import type { Frame } from '../../../docker/protocol/frames.ts';
import { JobFault } from '../../../docker/protocol/job-fault.ts';
import { attempt, begun, failing } from '../../support/frames.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const alive = async () => {};
const frozen = () =>
  new Promise<void>((_, reject) => setTimeout(reject, PATIENCE_MS, new JobFault('proxy', 'Frozen.', '')));

test.each([
  ['frozen', frozen, ['failed late', 'still running']],
  ['alive', alive, []],
])('before the deadline, a proxy that is %s decides the attempts in doubt', async (_, ping, expected) => {
  const spoiled: string[] = [];
  const watch = new ProxyWatch(ping, (frame) => void (frame.type === 'spoiled' && spoiled.push(frame.id)));
  const see = (...frames: (Frame | Frame[])[]) => {
    for (const frame of frames.flat()) watch.see(frame, 0);
  };
  watch.expectDeadline(Date.now() + 20_000);
  await vi.advanceTimersByTimeAsync(17_000);
  see(attempt('passed late'), attempt('failed late', failing('timeout')), begun('still running'));
  expect(spoiled).toEqual([]);
  await vi.advanceTimersByTimeAsync(2999);
  expect(spoiled).toEqual(expected);
});
