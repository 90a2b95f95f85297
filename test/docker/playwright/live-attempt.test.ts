import type { TestCase, TestResult, TestStep } from '@playwright/test/reporter';
import { expect, test, vi } from 'vitest';
import { emit } from '../../../docker/playwright/channel.ts';
import { LiveAttempt } from '../../../docker/playwright/live-attempt.ts';
import { reportedAnnotations } from '../../../docker/playwright/reported.ts';
import { FINISHED, harvested, plan } from '../../support/frames.ts';

vi.mock('../../../docker/playwright/channel.ts');

test('steps past the bound are left out, except a phase that fails', () => {
  const [startTime, error] = [new Date(), { message: 'gone' }];
  const result = { startTime, status: 'failed', errors: [error], annotations: [], attachments: [], steps: [] };
  const attempt = new LiveAttempt({ id: 't' } as TestCase, result as unknown as TestResult, 1000);
  for (let round = 1; round <= 3000; round++) {
    const phase = { title: 'poll', category: 'test.step', startTime, duration: -1 } as TestStep;
    const nested = { ...phase, parent: phase };
    for (const step of [phase, nested]) attempt.stepChanged(step);
    const end = { duration: 0, error: round === 3000 ? error : undefined };
    for (const step of [nested, phase]) attempt.stepChanged(Object.assign(step, end));
  }
  attempt.end();

  const run = harvested([plan(['t']), ...vi.mocked(emit).mock.calls, FINISHED]);
  expect(run.tests[0]?.phases).toMatchObject([{ name: 'poll', status: 'failed', error: 'gone' }]);
  expect(run.tests[0]?.steps).toHaveLength(2000 + 500 + 1);
  expect(run.warnings).toEqual(['"t" has too many steps, and the last were left out.']);
});

test('neither notes nor the earlier values of a metric crowd out its last one', () => {
  const many = Array.from({ length: 1000 }, (_, index) => [
    { type: 'note', description: index },
    { type: 'pandora.metric', description: `round=${index}` },
  ]);
  const kept = reportedAnnotations([...many.flat(), { type: 'pandora.metric', description: 'late=1' }]);
  const metrics = kept.filter(({ type }) => type === 'pandora.metric');
  expect(metrics.map(({ description }) => description)).toEqual(['round=999', 'late=1']);
  expect(kept).toHaveLength(402);
});
