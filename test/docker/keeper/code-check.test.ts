import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { unknownUses } from '../../../docker/playwright/internals/reuse/code-check.ts';
import { NOT_UNDONE, specWith, UNDONE } from '../../support/test-habits.ts';

const babel = createRequire(import.meta.url)('playwright/lib/transform/babelBundle');
const usesIn = (source: string) => unknownUses(babel, source, '/work/a.spec.ts');

test.each([
  `import { test } from '@playwright/test'; import { login } from './pages'; import dotenv from 'dotenv';`,
  `const { SITE = '' } = process.env; const { env, platform } = process; console.log(process.env.A!.length);`,
  `import * as crypto from 'node:crypto'; import { randomUUID as id } from 'crypto'; crypto.createHmac(id());`,
  `const began = performance.now(); require('os').tmpdir(); module.exports = require.resolve('./a');`,
  `await page.evaluate(() => { performance.mark('a'); globalThis.a = navigator.userAgent; Date.prototype.a = 1; });`,
  `const inPage = () => document.title + window.name;`,
  `function f(process, { performance }) { process.exit(); performance.mark(); } const o = { eval: 1 }; o.globalThis;`,
  `import type { Worker } from 'node:worker_threads'; let a: typeof globalThis; interface B { c: Function; w: Worker }`,
  `Object.prototype.hasOwnProperty.call(a, 'b'); this.constructor.name; if (typeof process !== 'undefined') {}`,
  `// performance.mark\nconst title = 'the process of globalThis';`,
])('%s uses nothing unknown', (source) => {
  expect(usesIn(source)).toEqual([]);
});

test.each([
  [`performance.mark('a')`, 'performance.mark'],
  [`performance?.['measure']('a')`, 'performance.measure'],
  [`performance[name]()`, 'performance'],
  [`const clock = performance as any; clock.now(); clock.mark('a')`, 'performance.mark'],
  [`const { now, mark } = performance`, 'performance.mark'],
  [`const { ...rest } = process`, 'process'],
  [`helper(process)`, 'process'],
  [`export const clock = performance`, 'performance'],
  [`const clock = performance; export { clock }`, 'performance'],
  [`(globalThis as any).cache = {}`, 'globalThis.cache'],
  [`new PerformanceObserver(() => {})`, 'PerformanceObserver'],
  [`await page.evaluate((a) => a, performance.getEntries())`, 'performance.getEntries'],
  [`import { performance as p } from 'node:perf_hooks'; p.mark('a')`, 'perf_hooks.performance'],
  [`import https from 'https'; https.globalAgent.maxSockets = 1`, 'https.globalAgent'],
  [`export * from 'node:dns'`, 'dns'],
  [`import dns = require('dns')`, 'import = require()'],
  [`require(name)`, 'require() of a computed name'],
  [`delete require.cache[name]`, 'require.cache'],
  [`require('playwright-core/lib/coreBundle').utils`, 'playwright-core/lib/coreBundle.utils'],
  [`page.constructor.retries = 1`, '.constructor'],
  [`Array.prototype.last = () => {}`, '.prototype'],
])('%s uses %s', (source, use) => {
  expect(usesIn(source)).toEqual([use]);
});

test('the habits of the differential test are on the side that it expects', () => {
  expect(usesIn(specWith(UNDONE))).toEqual([]);
  const seenAsItRuns = /^\/|link\/|clipboard|running|freeze|^Browser/;
  for (const [name, [words, body]] of Object.entries(NOT_UNDONE))
    expect([name, usesIn(specWith({ [name]: body }))[0]]).toEqual([
      name,
      seenAsItRuns.test(words) ? undefined : expect.stringContaining(words),
    ]);
});
