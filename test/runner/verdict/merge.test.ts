import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { newAgent } from '../../../plugin/memory/task-memory.ts';
import { agentsFor } from '../../../plugin/report/agents-for.ts';
import { readSettings } from '../../../plugin/task/read-settings.ts';
import { Fault } from '../../../runner/fault.ts';
import { Journal } from '../../../runner/harvest/journal.ts';
import { vote } from '../../../runner/locations/vote.ts';
import { merge as mergeParts, type Part } from '../../../runner/verdict/merge.ts';
import { idleOutcome } from '../../../runner/verdict/outcome.ts';
import { blockedOutcome, type TestOutcome, type Verdicts } from '../../../runner/verdict/verdicts.ts';
import { holds } from '../../support/property.ts';

const merge = (parts: Part[]): Verdicts => mergeParts(parts, true);

function outcome(title: string, verdict: TestOutcome['verdict'] = 'passed', id = title): TestOutcome {
  return { identity: title, title, id, verdict } as TestOutcome;
}

function part(label: string, tests: TestOutcome[], more: Partial<Verdicts> = {}, total = tests.length): Part {
  return { label, total, verdicts: { tests, unmeasured: [], listed: true, warnings: [], versions: {}, ...more } };
}

test('a setup test of several shards is one test, as bad as its worst, and only namesakes are warned of', () => {
  const { tests, warnings } = merge([
    part('one', [outcome('setup'), outcome('same', 'passed', 'first')]),
    part('two', [outcome('setup', 'failed')]),
    part('three', [outcome('setup'), outcome('same', 'passed', 'second')]),
  ]);
  expect(tests.map(({ title, verdict }) => `${title} ${verdict}`)).toEqual(['setup failed', 'same passed']);
  expect(warnings).toEqual([
    'Several tests are titled "same", so their agent shows the worst of them.',
    'Tests failed in: two.',
  ]);
});

test('every part with a fault is named, and one that listed nothing leaves the run unlisted', () => {
  const broken = (label: string, message: string): Part =>
    part(label, [], { listed: false, fault: new Fault('memory', message, { remedy: 'Mend it.' }) });
  const run = merge([broken('a', 'Out.'), part('b', [outcome('t')]), broken('c', 'Gone.'), broken('d', 'Out.')]);
  expect(run).toMatchObject({ listed: false, tests: [{ title: 't' }] });
  expect([run.fault?.message, run.fault?.remedy]).toEqual(['In a; d: Out.\nIn c: Gone.', 'Mend it.']);
});

test('a thousand tests is the limit of the whole run', () => {
  const many = (name: string, length: number): TestOutcome[] => Array.from({ length }, (_, n) => outcome(name + n));
  const run = merge([part('a', many('a', 1000), {}, 1200), part('b', many('b', 300))]);
  expect([run.tests.length, run.warnings]).toEqual([
    1000,
    ['Only the first 1000 of 1500 tests are reported. Split the task.'],
  ]);
});

test('however the tests fall to the parts, a title passes only if it passed in all of them', () => {
  const anyOutcome = fc
    .tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom<TestOutcome['verdict']>('passed', 'failed'))
    .map(([title, verdict]) => outcome(title, verdict));
  holds(
    fc.property(fc.array(fc.array(anyOutcome)), (shards) =>
      merge(shards.map((tests) => part('shard', tests))).tests.every(
        ({ title, verdict }) =>
          (verdict === 'failed') === shards.flat().some((one) => one.title === title && one.verdict === 'failed'),
      ),
    ),
  );
});

test("a project whose site failed before its tests were listed takes no other project's known tests down", () => {
  const fault = new Fault('install', 'No such package.', { remedy: 'Mend it.' });
  const blocked = idleOutcome(new Journal().setup, { identity: '', title: '' }, 'not-run', 'Not run: refused.');
  const run = merge([
    { ...part('.', [], { listed: false, fault }), folder: '' },
    { ...part('shop', [], { listed: false, fault, blocked }), folder: 'shop/' },
    { ...part('shop/admin', [], { listed: false, fault }), folder: 'shop/admin/' },
  ]);
  const titles = ['a.spec.ts > t', 'shop/a.spec.ts > t', 'mobile > shop/a.spec.ts > t', 'shop/admin/a.spec.ts > t'];
  const known = titles.map((title) => newAgent({ name: title, alias: `Playwright - ${title}` }));
  const { settings } = readSettings([]);
  const { findings } = agentsFor(run, { settings, redactor: new Redactor(), known, concerns: () => [] });
  expect(titles.map((title) => findings.get(title)?.verdict)).toEqual(['fault', 'not-run', 'not-run', 'fault']);

  const healthy = part(
    'all',
    titles.map((title) => outcome(title)),
  ).verdicts;
  const results = [run, healthy].map((verdicts, index) => ({
    location: `${index}`,
    verdicts,
    whole: true,
    observations: { jobs: [], warnings: [] },
  }));
  const { tests } = vote({ names: ['0', '1'], policy: { mode: 'all', quorum: 1 }, results, withheld: [], outages: [] });
  expect(tests.map(({ verdict }) => verdict)).toEqual(['passed', 'not-run', 'not-run', 'passed']);
});

test('two projects that their sites kept from being listed each get their own error and their own vote', () => {
  const fault = new Fault('script', 'The tests could not be listed.', { remedy: 'Look at the site.' });
  const blockedAt = (...folders: string[]) =>
    merge(
      ['shop/', 'bank/'].map((folder) => {
        const blocked = idleOutcome(new Journal().setup, { identity: '', title: '' }, 'not-run', `${folder} refused.`);
        return { ...part(folder, [], { listed: false, fault, ...(folders.includes(folder) && { blocked }) }), folder };
      }),
    );
  const errorsIn = (run) => ['shop/', 'bank/'].map((folder) => blockedOutcome(run, `${folder}a.spec.ts > t`)?.error);
  expect(errorsIn(blockedAt('shop/', 'bank/'))).toEqual(['shop/ refused.', 'bank/ refused.']);

  const results = [blockedAt('shop/'), blockedAt('shop/', 'bank/')].map((verdicts, index) => ({
    location: 'AB'[index],
    verdicts,
    whole: true,
    observations: { jobs: [], warnings: [] },
  }));
  const [shop, bank] = errorsIn(
    vote({ names: ['A', 'B'], policy: { mode: 'all' }, results, withheld: [], outages: [] }),
  );
  expect([shop, bank]).toEqual([
    'shop/ refused.\nFailed in A and B.',
    expect.stringMatching(/^bank\/ refused\.(?!.*A and)/s),
  ]);
});
