import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PLAYWRIGHT_VERSION } from '../../scripts/project.ts';

test('the image is built on the Playwright version that the tests run', () => {
  const dockerfile = readFileSync(new URL('../../docker/Dockerfile', import.meta.url), 'utf8');
  expect(/^ARG PLAYWRIGHT_VERSION=(.*)$/m.exec(dockerfile)?.[1]).toBe(PLAYWRIGHT_VERSION);
});
