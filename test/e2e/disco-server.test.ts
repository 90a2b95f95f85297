import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { DISCO } from '../../scripts/package/disco.ts';
import { FULL_IMAGE } from '../support/engine.ts';
import { tempDir } from '../support/files.ts';
import { type Installation, install } from '../support/pandora/installation.ts';
import { phpTest } from '../support/pandora/php.ts';
import { runTask } from '../support/pandora/server.ts';
import { Wizard } from '../support/pandora/wizard.ts';
import { NO_SSHD, startSshd } from '../support/sshd.ts';
import { lacks } from '../support/tools.ts';

let pandora: Installation;
beforeAll(() => {
  pandora = install(DISCO);
  return pandora.remove;
});

/** The test engine has its own image, and other tests run on it meanwhile. */
const ON_TEST_ENGINE = { _dockerImage_: FULL_IMAGE, _maxConcurrent_: '100' };

const run = (wizard: Wizard) => runTask(pandora, { ...wizard.macros, ...ON_TEST_ENGINE });

phpTest('a task whose steps were never saved runs the example, which passes', async () => {
  const result = await run(new Wizard(pandora));
  const agent = result.agent('Example, to be replaced');
  expect(result.code).toBe(0);
  expect(
    ['Global status', 'Phase open the shop status', 'Phase search status', 'products', 'Runner status'].map((name) =>
      Number(agent.value(name)),
    ),
  ).toEqual([1, 1, 1, 2, 1]);
  expect(agent.module('Runner status')?.status).toBeUndefined();
  expect(agent.data).not.toHaveProperty('id_group');
  expect(Number(agent.data.interval)).toBe(300);
});

phpTest('a task with no values at all, only leftover macros, says that its test is missing', async () => {
  const result = await runTask(pandora, {});
  expect(result.code).toBe(1);
  expect(result.info).toMatch(/no test|test is missing/i);
});

phpTest(
  "what is typed arrives as typed, from CRLF and Latin-1 files, and evidence goes under the server's incoming folder",
  async () => {
    const source = String.raw`import { test, expect } from '@playwright/test';
test('añadir café', async ({ page }) => {
  await test.step('¿señal?', async () => {
    expect(process.env.GREETING).toBe('a"b\\c $HOME ñ');
    expect(page.viewportSize()).toEqual({ width: 800, height: 1080 });
    expect(['_browser_', '__taskMD5__'].map((text) => text.length)).toEqual([9, 11]);
  });
});`;
    const wizard = new Wizard(pandora).save('Basic setup', { 'Agent prefix': `"ü's" \\ ` }).save('Test setup', {
      'Playwright test (.ts)': source,
      'Browser width': '800',
      'Browser height': '',
      Variables: 'OTHER=1\nGREETING=a"b\\c $HOME ñ\n',
      'Generate error history module': '1',
    });
    wizard.save('Advanced setup', { Debug: '1', 'Debug directory': 'shop' });
    const result = await run(wizard);
    const agent = result.agent(`"ü's" \\ añadir café`);
    expect(result.code).toBe(0);
    expect(agent.value('Phase ¿señal? error')).toBe('OK');
    expect(Number(agent.value('Global status'))).toBe(1);
    expect(readdirSync(join(pandora.incomingDir, 'discovery/tmp/playwright/shop'))).toContain('manifest.json');
  },
);

phpTest('no field reaches the shell or breaks the JSON, not even a number or a choice', async () => {
  const mark = join(tempDir(), 'mark');
  const text = `"'; >${mark}; '$(>${mark})\\\n`;
  const result = await runTask(
    pandora,
    Object.fromEntries(Object.keys(new Wizard(pandora).macros).map((macro) => [macro, text])),
  );
  expect(result.code).toBe(1);
  for (const key of ['Worker mode', 'Browser width', 'Send full report']) expect(result.info).toContain(key);
  expect(existsSync(mark)).toBe(false);
});

test.skipIf(NO_SSHD || lacks('php')).each([
  ['sealed', '1'],
  ['plain', '0'],
])('a %s password with quotes, a backslash, &, ñ and a space logs in', async (_kind, encrypt) => {
  const sshd = await startSshd();
  for (const char of `"'\\&ñ `) expect(sshd.password).toContain(char);
  const wizard = new Wizard(pandora)
    .save('Basic setup', { 'Worker mode': 'remote' })
    .save('Worker setup', {
      'SSH address': '127.0.0.1',
      'SSH port': String(sshd.port),
      'SSH user': 'worker',
      'SSH password': sshd.password,
      'Encrypt password': encrypt,
    })
    .save('Test setup', { 'Playwright test (.ts)': "import { test } from '@playwright/test'; test('t', () => {});" });

  const result = await run(wizard);
  expect(Number(result.agent('t').value('Global status'))).toBe(1);
  expect(sshd.logged(/Accepted \S+ for worker/)).toBe(1);
  expect(wizard.macros._sshPassword_ === sshd.password).toBe(encrypt === '0');
});
