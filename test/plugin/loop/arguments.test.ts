import { expect, test } from 'vitest';
import { testArgs } from '../../../plugin/commands/test-args.ts';

test.each([
  ['a -- --reporter list', /--reporter cannot go to Playwright/],
  ['a -- -g x --reporter=line', /--reporter cannot go/],
  ['a -- --config=other.ts', /--config cannot go/],
  ['a -- -cother.ts', /cannot go to Playwright: it would replace the config/],
  ['a -- --output out', /Put --output before the --/],
  ['a -- --ui', /no window/],
  ['a -- --list', /runs no test/],
  ['a --gate -- --grep login', /take --grep out/],
  ['a --gate -- --workers 2 login.spec.ts', /take login.spec.ts out/],
  ['a --gate -- --workers=2 --last-failed', /take --last-failed out/],
  ['a --gate -- --ignore-snapshots', /take --ignore-snapshots out/],
  ['a --gate --file b.spec.ts', /take --file out/],
  ['a --gate --project-dir b', /take --project-dir out/],
  ['a --gate --watch', /take --watch out/],
  ['a --gate --no-container', /take --no-container out/],
  ['a --deploy make', /--deploy needs --gate/],
  ['a --env-file=', /--env-file is empty|Not enough arguments/],
  ['tests/a --output tests', /cannot hold the tests/],
  ['--watch', /Give one test file/],
])('test %s is wrong usage', (line, message) => {
  expect(() => testArgs(line.split(' '))).toThrow(message);
});

test.each([
  ['a -- -g login -x --add-reporter dot', { path: 'a', playwright: ['-g', 'login', '-x', '--add-reporter', 'dot'] }],
  ['a --gate --shards 2 -- -j 2 --timeout=100', { gate: true, playwright: ['-j', '2', '--timeout=100'] }],
  ['--role shop', { path: '.', role: 'shop' }],
])('test %s is accepted', (line, expected) => {
  expect(testArgs(line.split(' '))).toMatchObject(expected);
});
