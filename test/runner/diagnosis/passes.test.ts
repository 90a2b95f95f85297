import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BASELINES } from '../../../plugin/memory/baselines.ts';
import { conforms } from '../../../plugin/schema.ts';
import { ACCEPTED_AFTER, type Baseline, type Edition } from '../../../runner/diagnosis/baseline.ts';
import { diagnosePass } from '../../../runner/diagnosis/diagnose.ts';
import { learn, MAX_BYTES } from '../../../runner/diagnosis/learn.ts';
import type { GoodRun } from '../../../runner/diagnosis/pass-findings.ts';
import { EDITION, goodRun } from '../../support/diagnosis.ts';
import { navigation, request } from '../../support/event-log.ts';
import { holds } from '../../support/property.ts';

/** What each run warns of, each being compared with those before it. */
function warningsOf(runs: GoodRun[], editionOf: (index: number) => Edition = () => EDITION): string[] {
  let baseline: Baseline | undefined;
  return runs.map((run, index) => {
    const { warnings } = diagnosePass(run, { baseline, edition: editionOf(index) });
    baseline = learn(baseline, run, editionOf(index));
    return warnings.join('; ');
  });
}

/** A run whose second step waits for an API. `pace` slows the worker, and with it a site on the same machine. */
function shop({ apiMs = 100, scriptMs = 0, status = 200, url = '/api/stock', pace = 1 } = {}): GoodRun {
  const [startMs, endMs] = [600 * pace, (600 + apiMs) * pace];
  const api = request(url, startMs, { status, answeredMs: endMs, endMs, timing: { firstByte: apiMs * pace } });
  return goodRun([navigation('/', 0), api], { steps: { open: 500 * pace, search: (400 + apiMs + scriptMs) * pace } });
}

/** `story` has a dot for each healthy run and an x for each other. The result has a W for each run that warns. */
function told(story: string, broken: GoodRun): string {
  const runs = [...story].map((letter) => (letter === 'x' ? broken : shop()));
  return warningsOf(runs)
    .map((warning) => (warning ? 'W' : '.'))
    .join('');
}

const FAILING = shop({ status: 500 });
const SLOW = shop({ apiMs: 3100 });
const LASTING = `.....${'W'.repeat(ACCEPTED_AFTER - 1)}${'.'.repeat(40 - ACCEPTED_AFTER)}`;

test.each([
  ['once is no warning', '....x...', '........'],
  ['twice in a row is, until it mends', '....xxx..', '.....WW..'],
  ['one earlier blip does not excuse it', '....x...xx', '.........W'],
  ['a second outage warns too', '....xx....xx', '.....W.....W'],
  ['what comes and goes is noise', '....x.x..xxx', '............'],
  ['what has always been so is normal', 'xxxxxx', '......'],
  ['what lasts becomes normal', `....${'x'.repeat(40)}`, LASTING],
])('%s', (_, story, expected) => {
  expect([told(story, FAILING), told(story, SLOW)]).toEqual([expected, expected]);
});

test('a warning names the request', () => {
  const after = (broken: GoodRun) => warningsOf([shop(), shop(), shop(), broken, broken]).at(-1);
  expect(after(FAILING)).toBe('GET /api/stock answered 500');
  expect(after(SLOW)).toBe('Step "search" took 3.5 s (usually 0.5 s): GET /api/stock took 3.1 s (usually 0.1 s)');
  expect(after(shop({ scriptMs: 5000 }))).toBe('Step "search" took 5.5 s (usually 0.5 s)');
  expect(after(shop({ status: 500, url: 'http://tags.test/a' }))).toBe('');
});

test('what an edited test newly asks for, or takes longer over, is no change in the site', () => {
  const edited = shop({ url: '/api/me', status: 401, apiMs: 4000 });
  const runs = [shop(), shop(), shop(), edited, edited, edited];
  expect(warningsOf(runs, (index) => ({ fingerprint: String(index > 2) })).join('')).toBe('');
});

test('a worker that is up to five times as slow in any run brings no warning', () => {
  const paces = fc.array(fc.double({ min: 1, max: 5, noNaN: true }), { minLength: 5, maxLength: 40 });
  holds(
    fc.property(paces, (all) => warningsOf(all.map((pace) => shop({ pace }))).join('') === ''),
    100,
  );
});

test('a baseline keeps to its caps and its schema whatever the site does, and still warns', () => {
  const words = fc.array(fc.stringMatching(/^[a-zé]{5,200}$/), { minLength: 150, maxLength: 200 });
  holds(
    fc.property(fc.array(words, { minLength: 4, maxLength: 5 }), (lists) => {
      const runs = lists.map((list, index) => {
        const own = request('/api/stock', 5, { status: index < lists.length - 2 ? 200 : 500 });
        const others = list.map((word) => request(`http://ads.test/${word}`, 5, { type: 'script', bytes: 9 }));
        const tree = list.map((word) => `- heading "${word}"`).join('\n');
        const trees = Object.fromEntries(list.slice(0, 8).map((word) => [`/${word}`, tree]));
        return goodRun([navigation('/', 0), ...others, own], { trees });
      });
      const baseline = runs.reduce<Baseline | undefined>((before, run) => learn(before, run, EDITION), undefined);
      for (const part of ['facts', 'figures', 'outlines'] as const)
        expect(Buffer.byteLength(JSON.stringify(baseline?.[part]))).toBeLessThanOrEqual(MAX_BYTES[part]);
      expect(conforms(BASELINES.schema, [{ ...baseline, test: 't', location: '' }])).toBe(true);
      expect(warningsOf(runs).at(-1)).toBe('GET /api/stock answered 500');
    }),
    3,
  );
});
