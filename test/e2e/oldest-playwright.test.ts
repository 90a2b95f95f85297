import { expect, test } from 'vitest';
import { OLDEST_PLAYWRIGHT } from '../../runner/verdict/version-warnings.ts';
import { playwrightImage } from '../../scripts/environment/platform-images.ts';
import { docker } from '../support/engine.ts';
import { monitor } from '../support/monitor.ts';
import { expectSampleMetrics, expectSampleVerdicts, SAMPLE_SETTINGS, sampleTask } from '../support/sample-task.ts';
import { infoOf } from '../support/stalls.ts';

test('the oldest supported Playwright gives every verdict and metric, with no warning', async () => {
  const docker_image = await playwrightImage(docker, `${OLDEST_PLAYWRIGHT}.2`);
  // A task with a secret gets only the screenshots that our hook took.
  const secrets = 'KEY=n0t-on-any-page';
  const run = await monitor(sampleTask(), { ...SAMPLE_SETTINGS, docker_image, secrets });
  expectSampleVerdicts(run);
  expectSampleMetrics(run);
  expect(infoOf(run)).toBe('');
});
