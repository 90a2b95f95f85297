import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countVotes, type Vote } from '../../../runner/locations/vote.ts';
import { hasFailed, type TestOutcome } from '../../../runner/verdict/verdicts.ts';
import { holds } from '../../support/property.ts';

const VERDICTS = { '+': 'passed', '~': 'flaky', x: 'failed', n: 'not-run', s: 'skipped' } as const;

/** One sign for each of the locations A, B, C and so on. */
const votesOf = (signs: string): Vote[] =>
  [...signs].map((sign, index) => {
    const [location, verdict] = [String.fromCharCode(65 + index), VERDICTS[sign as keyof typeof VERDICTS]];
    const failure = sign === 'x' && { error: `Refused in ${location}`, screenshot: `picture of ${location}` };
    return { location, outcome: { verdict, seconds: index, ...failure } as TestOutcome };
  });

test.each<[signs: string, quorum: number | undefined, verdict: string | undefined, from: string | undefined]>([
  ['', undefined, undefined, undefined],
  ['+', undefined, 'passed', 'A'],
  ['x', undefined, 'failed', 'A'],
  ['x', 3, 'failed', 'A'],
  ['x+', undefined, 'partial', 'B'],
  ['+x', 1, 'failed', 'B'],
  ['xx', undefined, 'failed', 'A'],
  ['xx', 3, 'failed', 'A'],
  ['+x+', undefined, 'partial', 'A'],
  ['+xx', undefined, 'failed', 'B'],
  ['+xx', 3, 'partial', 'A'],
  ['xx++', undefined, 'partial', 'C'],
  ['xx++', 2, 'failed', 'A'],
  ['~+', undefined, 'flaky', 'A'],
  ['x~', undefined, 'partial', 'B'],
  ['nx+', undefined, 'failed', 'B'],
  ['nn', undefined, 'not-run', 'A'],
  ['s+', undefined, 'passed', 'B'],
  ['ssx', 2, 'failed', 'C'],
  ['ss', undefined, 'skipped', 'A'],
])('%j with a quorum of %s is %s, as seen from %s', (signs, quorum, verdict, from) => {
  const outcome = countVotes(votesOf(signs), quorum);
  expect([outcome?.verdict, outcome?.location]).toEqual([verdict, from]);
});

test('says where and why, and shows the screenshot of a location that failed', () => {
  expect(countVotes(votesOf('+x++'))).toMatchObject({
    seconds: 0,
    error: 'Failed in B, but passed in A, C and D: Refused in B',
    screenshot: 'picture of B',
  });
  expect(countVotes(votesOf('+xx'))).toMatchObject({
    seconds: 1,
    error: 'Refused in B\nFailed in B and C, but passed in A.',
    screenshot: 'picture of B',
  });
});

const signs = fc.string({ unit: fc.constantFrom(...Object.keys(VERDICTS)), minLength: 1, maxLength: 20 });
const quorum = fc.option(fc.integer({ min: 1, max: 20 }), { nil: undefined });
const isDown = (given: string, needed?: number) => hasFailed(countVotes(votesOf(given), needed) as TestOutcome);

test('a failure is never hidden: it is down or a warning, and down if nobody saw a pass', () =>
  holds(
    fc.property(signs, quorum, (given, needed) => {
      const { verdict } = countVotes(votesOf(given), needed) as TestOutcome;
      expect(['failed', 'not-run', 'partial'].includes(verdict)).toBe(/[xn]/.test(given));
      if (/[xn]/.test(given) && !/[+~]/.test(given)) expect(verdict).not.toBe('partial');
    }),
  ));

test('neither the order nor a skip changes whether it is down, and one more failure never brings it up', () =>
  holds(
    fc.property(signs, quorum, (given, needed) => {
      const down = isDown(given, needed);
      expect(isDown(`s${[...given].sort().join('')}`, needed)).toBe(down);
      if (down) expect([isDown(`${given}x`, needed), isDown(given.replace('+', 'x'), needed)]).toEqual([true, true]);
    }),
  ));

test('a warning from any location is kept, with where it was seen', () => {
  const [a, b] = votesOf('++');
  const warned = (vote: Vote): Vote => ({ ...vote, outcome: { ...vote.outcome, warned: true, changed: 'slow' } });
  expect(countVotes([a, warned(b)])).toMatchObject({ location: 'A', warned: true, changed: 'In B: slow' });
  expect(countVotes([warned(a), warned(b)])?.changed).toBe('slow');
});
