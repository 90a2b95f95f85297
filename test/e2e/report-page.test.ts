import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runBinary } from '../support/binary.ts';
import { CONTRACT_IMAGE } from '../support/engine.ts';
import { tempDir } from '../support/files.ts';
import { monitor, writeConf, writeSpec } from '../support/monitor.ts';

const MARKUP = `</pre></title><script>document.title='ran'</script><img src=x onerror="alert(1)">&amp;'`;

test('the page of test --report shows a run in Chromium, by itself, and page text stays text', async () => {
  const cwd = tempDir();
  const spec = writeSpec(`const markup = ${JSON.stringify(MARKUP)};
    test('fine', () => {});
    test('buy ' + markup, async ({ page }) => {
      test.info().annotations.push({ type: 'pandora.metric', description: 'banner=' + markup });
      await test.step('open', () => page.waitForTimeout(500));
      await test.step(markup, async () => {
        await page.setContent('<p></p>');
        await page.locator('p').evaluate((p, text) => p.append(text), markup);
        throw new Error(await page.innerText('p'));
      });
    });`);
  const conf = writeConf({ docker_image: CONTRACT_IMAGE });
  const run = await runBinary(['test', spec, '-c', conf, '--report', 'out/run.html'], { cwd });
  expect(run.code).toBe(1);
  expect(run.stdout).toContain(`Report ${cwd}/out/run.html\n`);

  const viewing = await monitor(`const markup = ${JSON.stringify(MARKUP)};
    test('view', async ({ page }, info) => {
      const path = info.outputPath('alone.html');
      require('fs').writeFileSync(path, ${JSON.stringify(readFileSync(join(cwd, 'out/run.html'), 'utf8'))});
      const events = [];
      for (const name of ['request', 'console', 'dialog']) page.on(name, () => events.push(name));
      await page.goto('file://' + path);

      await expect(page).toHaveTitle('Playwright run: 1 passed, 1 failed');
      await expect(page.locator('h2')).toHaveText(['buy ' + markup, 'fine']);
      await expect(page.getByRole('rowheader')).toHaveText(['open', markup + ' failed']);
      await expect(page.locator('.problem')).toContainText(markup);
      await expect(page.locator('dt:text-is("banner") + dd')).toHaveText(markup);
      await expect(page.locator('script, a, [onerror]')).toHaveCount(0);
      await expect(page.locator('img')).toHaveJSProperty('naturalWidth', 1920);
      expect(events).toEqual(['request']);

      const [open, failed] = await Promise.all((await page.locator('.timeline .track div').all()).map((bar) => bar.boundingBox()));
      expect(open.width).toBeGreaterThan(5);
      expect(failed.x).toBeGreaterThanOrEqual(open.x + open.width - 2);

      await expect(page.locator('html')).toHaveCSS('background-color', 'rgb(244, 245, 247)');
      await page.emulateMedia({ colorScheme: 'dark' });
      await expect(page.locator('html')).toHaveCSS('background-color', 'rgb(16, 19, 24)');
      await expect(page.locator('.card').first()).toHaveCSS('background-color', 'rgb(34, 34, 34)');
      await page.setViewportSize({ width: 360, height: 700 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

      await expect(page.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow(/Content Security Policy/);
    });`);
  expect(viewing.agent('view').module('Global status')).toMatchObject({ data: 1, description: 'OK' });
});
