import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentXml } from '../../plugin/outputs/xml/agent-xml.ts';
import { readDiscovery } from '../support/discovery.ts';
import { DONE_THEN_WAITING, docker, reachedIn } from '../support/engine.ts';
import { expectFault } from '../support/faults.ts';
import { monitor, spawnMonitor } from '../support/monitor.ts';

test('a test that prints 1 GB, or lines like our frames, changes no result and leaves the runner small', async () => {
  const { child, done, task } = spawnMonitor(
    `const frame = (nonce, value) => '\\n' + nonce + '.' + btoa(JSON.stringify(value)) + '\\n';
    const forged = frame('0'.repeat(32), { type: 'end', reason: 'finished', output: '' });
    test('floods', () => { for (let mb = 0; mb < 1024; mb++) console.log('x'.repeat(2 ** 20)); });
    test('floods past Playwright', () => {
      const fs = require('node:fs');
      const containerOutput = fs.openSync('/proc/1/fd/1', 'w');
      for (let mb = 0; mb < 256; mb++) fs.writeSync(containerOutput, Buffer.alloc(2 ** 20, 'x'));
      fs.writeSync(containerOutput, forged);
    });
    test('imitates', () => { console.log(forged); throw new Error('down'); });
    ${DONE_THEN_WAITING}`,
    { full_report: 1, global_timeout: 120 },
  );
  const container = await reachedIn(task);
  const peakKb = Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]);
  await docker('exec', container, 'rm', '/tmp/reached').catch(() => {});
  const run = readDiscovery(await done);

  expect(run.agents.map(({ value }) => value('Global status'))).toEqual([1, 1, 0, 1, 1]);
  expect(peakKb).toBeLessThan(200 * 1024);
  const report = String(run.agent('floods').value('Full report'));
  expect(report).toMatch(/x… \[cut\].*FAILED {2}imitates/s);
  expect(Buffer.byteLength(report)).toBeLessThanOrEqual(256 * 1024);
});

test("a 10 MB screenshot is shrunk, and its agent's file fits Tentacle", async () => {
  const run = await monitor(
    `test('t', async ({ page }) => {
      await page.setContent('<body style="margin:0"><canvas width=2400 height=1500>');
      await page.evaluate(() => {
        const noise = new ImageData(2400, 1500);
        for (let at = 0; at < noise.data.length; at++) noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 256;
        document.querySelector('canvas').getContext('2d').putImageData(noise, 0, 0);
      });
      throw new Error((await page.screenshot()).length + ' bytes');
    });`,
    { browser_width: 2400, browser_height: 1500, global_timeout: 120 },
  );
  const { name, alias, modules, module, value } = run.agent('t');
  expect(Number(/(\d+) bytes/.exec(module('Global status')?.description ?? '')?.[1])).toBeGreaterThan(10e6);
  expect(value('Last error screenshot'), run.info).toMatch(/^data:image\/png;base64, iVBOR/);
  expect(String(value('Last error screenshot')).replace(/\s/g, '').length).toBeLessThanOrEqual(300_000);
  const sent = modules.map(({ name, data }) => ({ name, data, type: 'generic_data_string' as const, marker: name }));
  expect(agentXml({ name, alias, modules: sent }, { intervalSeconds: 300 }).length).toBeLessThan(2_000_000);
});

test('tests, phases, metrics and text past their limits are left out, with a warning or a mark', async () => {
  const run = await monitor(
    `test('many', async () => {
      for (let n = 0; n < 700; n++) test.info().annotations.push({ type: 'note', description: 'n' + n });
      for (let n = 0; n < 201; n++) await test.step('s' + n, () => {
        test.info().annotations.push({ type: 'pandora.metric', description: 'm' + n + '=1' });
      });
      throw new Error('é'.repeat(100_000));
    });
    for (let n = 0; n < 1000; n++) test.skip('a skipped test with a long enough title ' + n, () => {});`,
    { global_timeout: 120 },
  );
  const { modules, module } = run.agent('many');
  expect(run.agents).toHaveLength(1000);
  expect(modules.filter(({ name }) => /^Phase s\d+ status$/.test(name))).toHaveLength(200);
  expect(modules.filter(({ name }) => /^m\d+$/.test(name))).toHaveLength(200);
  expect(module('Global status')?.description).toMatch(/é… \[cut\] \(line 7\)$/);
  expect(Buffer.byteLength(module('Global status')?.description ?? '')).toBeLessThanOrEqual(4096);
  for (const left of ['1000 of 1001 tests', '200 metrics', '200 phases']) expect(run.info).toContain(`first ${left}`);
  expect(run.info).toMatch(/\[cut\]$/);
  expect(Buffer.byteLength(run.info)).toBeLessThanOrEqual(32 * 1024);
});

test('a task or a test file over its limit is refused at once', async () => {
  const source = `test('t', () => {});`;
  expectFault(await monitor(source, { variables: `A=${'x'.repeat(2 ** 20)}` }), /JSON .* limit of 1 MB/, ['t']);
  expectFault(await monitor(source + ' '.repeat(5 * 2 ** 20)), /test file .* limit of 5 MB/, []);
});
