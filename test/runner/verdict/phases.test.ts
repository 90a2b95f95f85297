import { expect, test } from 'vitest';
import { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { phasesOf, stepsOf } from '../../../runner/verdict/phases.ts';

const error = { message: 'down' };

test.each([
  ['add up under the first spelling', undefined, [{ title: 'Pay' }, { title: 'PAY' }], [['Pay', 'passed', 0.2]]],
  ['follow the last step in a pass', undefined, [{ error }, {}], [['step', 'passed', 0.2]]],
  ['follow the worst step in a failure', 'down', [{ error }, {}], [['step', 'failed', 0.2]]],
  ['fail if one never ended', undefined, [{ duration: -1, startMs: 400 }, {}], [['step', 'failed', 0.7]]],
  ['fail if they ended after the timeout', 'timeout', [{ duration: 1500 }], [['step', 'failed', 1]]],
  ['leave out what began during teardown', 'timeout', [{ startMs: 1200 }], []],
  ['leave out nested steps', undefined, [{ depth: 1 }], []],
  ['are one if they differ only in case', undefined, [{ title: 'Pay' }, { title: 'pay' }], [['Pay', 'passed', 0.2]]],
  ['have a name', undefined, [{ title: ' \n' }], [['(unnamed)', 'passed', 0.1]]],
])('phases %s', (_, failure, steps, expected) => {
  const reported = steps.map((step) => ({ title: 'step', depth: 0, startMs: 0, duration: 100, ...step }));
  const phases = phasesOf(stepsOf(reported, { bodyEndMs: 1000, error: failure }, new Redactor()), !failure);
  expect(phases.map(({ name, status, seconds }) => [name, status, seconds])).toEqual(expected);
});
