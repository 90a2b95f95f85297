import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { tempDir } from '../support/files.ts';
import { monitor } from '../support/monitor.ts';
import { lacks } from '../support/tools.ts';

const STEPS = `test('t', async () => {
  for (const name of process.env.STEPS.split(' '))
    await test.step(name, () => { if (name === process.env.FAILS) throw new Error('down'); });
});`;

test('a run is read in the light of those before it', async () => {
  const same = { task: `remembers-${process.pid}`, stateDir: join(tempDir(), 'state') };
  const first = await monitor(STEPS, { variables: 'STEPS=a b c' }, same);
  expect(first.agent('t').module('Runner status')).toMatchObject({ data: 1, description: 'OK' });
  expect(statSync(same.stateDir).mode & 0o777).toBe(0o700);

  const failed = (await monitor(STEPS, { variables: 'STEPS=a b c\nFAILS=b' }, same)).agent('t');
  expect(['a', 'b'].map((name) => failed.value(`Phase ${name} status`))).toEqual([1, 0]);
  expect(failed.module('Phase c status')).toMatchObject({
    data: 0,
    status: 'WARNING',
    description: 'Not run: phase "b" failed before it.',
  });
  expect(failed.module('Phase c time')).toBeUndefined();

  await sleep(2000);
  const late = await monitor(STEPS, { variables: 'STEPS=a b order-17' }, { ...same, args: ['-i', '1'] });
  expect(late.agent('t').module('Phase c status')).toBeUndefined();
  expect(late.agent('t').module('Runner status')).toMatchObject({
    data: 1,
    status: 'WARNING',
    description: expect.stringMatching(/names change.*"c", then "order-17".*\n.*more than two intervals/),
  });
  expect(late.info).toMatch(/names change.*\n.*more than two intervals/);
});

test('another task on the same agent is warned of, and damaged state costs only a warning', async () => {
  const { stateDir, task } = await monitor(STEPS, { variables: 'STEPS=a' });
  const other = await monitor(STEPS, { variables: 'STEPS=a' }, { stateDir });
  expect(other.agent('t').module('Runner status')).toMatchObject({
    status: 'WARNING',
    description: expect.stringMatching(`task "${task}".*agent_prefix`),
  });

  for (const path of readdirSync(stateDir, { recursive: true, encoding: 'utf8' })) {
    if (path.endsWith('.json')) writeFileSync(join(stateDir, path), '{"version":1,"da');
  }
  const damaged = await monitor(STEPS, { variables: 'STEPS=a' }, { stateDir, task });
  expect(damaged).toMatchObject({ code: 0, stderr: '', info: expect.stringMatching(/state in .* is damaged/) });
  expect(damaged.agent('t').value('Global status')).toBe(1);
});

test('two recordings never share an agent, nor a one-time code', async () => {
  const spec = `const { oneTimeCode } = require('pandora-playwright');
    test('test', async () => {
      const code = await Promise.race([oneTimeCode('otpauth://totp/a?secret=JBSWY3DPEHPK3PXP&period=864000'), new Promise((done) => setTimeout(done, 200))]);
      expect(code).toBeUndefined();
    });`;
  const down = await monitor(spec);
  const up = await monitor(spec, {}, { stateDir: down.stateDir });
  const agents = [down.agent('test'), up.agent(`test (task "${up.task}")`)];
  expect(agents.map(({ value }) => value('Global status'))).toEqual([0, 1]);
  expect(agents[0]?.module('Global status')?.description).toContain('toBeUndefined');
  expect(agents[1]?.name).not.toBe(agents[0]?.name);
  expect(up.info).toBe('');
});

test.skipIf(process.getuid?.() !== 0 || lacks('unshare')).each([
  ['read-only', 'mount -t tmpfs -o ro none "$0"', 'EROFS'],
  ['full', 'mount -t tmpfs -o size=4k none "$0" && head -c 4096 /dev/zero >"$0/filler"', 'ENOSPC'],
])('a %s state folder costs only a warning', async (_, mount, code) => {
  const stateDir = tempDir();
  const under = ['unshare', '--mount', 'sh', '-c', `${mount} && exec "$@"`, stateDir];
  const run = await monitor(STEPS, { variables: 'STEPS=a' }, { stateDir, under, env: { PATH: process.env.PATH } });
  expect(run).toMatchObject({ code: 0, stderr: '', info: expect.stringContaining(`cannot be written (${code})`) });
  expect(run.agent('t').value('Global status')).toBe(1);
});
