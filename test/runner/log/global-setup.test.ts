import { expect, test } from 'vitest';
import { harvested, verdicts } from '../../support/frames.ts';
import { record } from '../../support/recording.ts';

test('a bad answer to a new globalSetup takes its tests down, though the error looks like a mistake', async () => {
  const { timed } = await record({
    'playwright.config.ts': `export default { globalSetup: './setup.ts' };`,
    'setup.ts': `import { request } from '@playwright/test';
      import { createServer } from 'node:http';
      export default async () => {
        const server = createServer((_, reply) => reply.writeHead(503).end()).listen(0, '127.0.0.1').unref();
        await new Promise((done) => server.once('listening', done));
        const { headers } = await fetch('http://127.0.0.1:' + server.address().port);
        await request.newContext({ userAgent: headers.get('x-agent') });
      };`,
    'a.spec.ts': `import { test } from '@playwright/test'; test('a', () => {});`,
  });
  expect(verdicts(harvested(timed))).toEqual({ a: 'not-run' });
  const unlogged = timed.filter((frame) => frame.type !== 'events');
  expect(verdicts(harvested(unlogged))).toEqual({ a: 'unmeasured', fault: 'script' });
}, 180_000);
