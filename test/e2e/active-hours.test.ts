import { expect, test } from 'vitest';
import { monitor } from '../support/monitor.ts';

const SPEC = `test('shop', () => {});`;

test('a line of active hours that cannot be read is a fault, and outside them no test runs', async () => {
  const wrong = await monitor(SPEC, { active_hours: 'Mon-Fri 8 to 18' });
  expect(wrong.summary.Fault).toContain('"Mon-Fri 8 to 18"');
  expect(wrong.agent('shop').value('Runner status')).toBe(0);

  const weekday = new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3);
  const settings = { active_hours: `${weekday} 08:00-18:00 UTC`, docker_image: 'none-is-needed' };
  const same = { task: wrong.task, stateDir: wrong.stateDir };
  const closed = await monitor(SPEC, settings, same);
  expect(closed.code).toBe(0);
  expect(JSON.parse(String(closed.agent('shop').value('Run record')))).toMatchObject({ verdict: 'off-hours' });
  // Pandora allows two intervals, and the hours begin in more than two days.
  expect(JSON.parse(closed.stdout).monitoring_data[0].agent_data.interval).toBeGreaterThan(86_400);
  expect(JSON.parse((await monitor(SPEC, settings, same)).stdout).monitoring_data).toEqual([]);
});
