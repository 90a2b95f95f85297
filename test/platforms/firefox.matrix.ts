import { beforeAll, expect, test } from 'vitest';
import { firefoxImage } from '../../scripts/environment/platform-images.ts';
import { makeAuthority } from '../support/certificates.ts';
import { docker } from '../support/engine.ts';
import { monitor } from '../support/monitor.ts';
import { RESOLVER } from '../support/resolver.ts';
import { expectSampleVerdicts, SAMPLE_SETTINGS, sampleTask } from '../support/sample-task.ts';
import { infoOf, wasStalled } from '../support/stalls.ts';

const OVER_BIDI = { channel: 'moz-firefox' };

let settings: object;
beforeAll(async () => {
  settings = { ...SAMPLE_SETTINGS, browser: 'firefox', docker_image: await firefoxImage(docker) };
});

test('Firefox gives the same verdicts and screenshot, and page metrics that are true or absent', async () => {
  const run = await monitor(sampleTask(OVER_BIDI), settings);
  expectSampleVerdicts(run);
  const { value } = run.agent('EU > login');
  expect([infoOf(run), ...['Requests', 'Failed requests', 'Console errors'].map(value)]).toEqual(['', 2, 1, 1]);
  for (const name of wasStalled(run) ? [] : ['Page first byte time', 'Page load time', 'Page FCP']) {
    expect(value(name), name).toBeGreaterThan(0);
    expect(value(name), name).toBeLessThan(Number(value('Global time')));
  }
  // It has no layout shifts to report, and BiDi shows no certificate.
  expect([value('Page CLS'), value('Certificate days left')]).toEqual([undefined, undefined]);
});

test("Firefox's failures get their causes and counts", async () => {
  const causes = {
    'http://localhost:8081/': 'connection',
    'http://localhost:8080/loop': 'http',
    'https://localhost:8443/': 'tls',
    'http://shop.invalid/': 'dns',
  };
  const run = await monitor(
    `${RESOLVER}
    test.use(${JSON.stringify(OVER_BIDI)});
    test.beforeAll(() => {
      require('node:https').createServer(${JSON.stringify(makeAuthority().issue('localhost', 9))}).listen(8443);
      require('node:http').createServer(({ url }, response) => {
        if (url === '/loop') response.writeHead(302, { location: url }).end();
        else response.writeHead(200, { 'content-type': 'text/html' }).end('<link rel=icon href=data:,><img src=/blocked>');
      }).listen(8080);
    });
    test('chunked', async ({ page }) => {
      await page.route('**/blocked', (route) => route.abort('blockedbyclient'));
      await page.goto('http://localhost:8080/');
    });
    for (const url of ${JSON.stringify(Object.keys(causes))}) test(url, ({ page }) => page.goto(url));`,
    settings,
  );
  expect(['Requests', 'Failed requests', 'Transferred bytes'].map(run.agent('chunked').value)).toEqual([
    2,
    0,
    undefined,
  ]);
  for (const [url, cause] of Object.entries(causes))
    expect(['Failure cause', 'Failed requests', 'Console errors'].map(run.agent(url).value), url).toEqual([
      cause,
      1,
      0,
    ]);
});
