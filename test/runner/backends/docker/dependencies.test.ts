import { expect, test, vi } from 'vitest';
import { openLocations } from '../../../../plugin/backends/open-locations.ts';
import { StateStore } from '../../../../plugin/state/store.ts';
import type { Runtime } from '../../../../runner/backends/backend.ts';
import { EngineRefusal } from '../../../../runner/backends/docker/connection.ts';
import { Engine } from '../../../../runner/backends/docker/engine.ts';
import type { Fault } from '../../../../runner/fault.ts';
import { DEFAULT_IMAGE } from '../../../../runner/image.ts';
import { tempDir, writeTree } from '../../../support/files.ts';
import { attempt, FINISHED, harvested, plan } from '../../../support/frames.ts';
import { taskOn } from '../../../support/task-on.ts';

const MATCHING = 'mcr.microsoft.com/playwright:v1.51.0-noble';

/** Installs a project that needs only Playwright, on an engine that has these images and answers nothing else. */
async function installed(version: string, settings?: object, images: string[] = []): Promise<Runtime> {
  vi.spyOn(Engine.prototype, 'request').mockImplementation(async (command) => {
    const [, image = ''] = /^image inspect (.*)$/.exec(command) ?? expect.unreachable(command);
    if (images.includes(image) || image.startsWith('pandora_playwright_install:')) return { Id: image };
    throw new EngineRefusal({ product: 'Docker', name: 'worker' }, command, 404, 'No such image');
  });
  const devDependencies = { '@playwright/test': version, '@types/node': '*' };
  const dir = writeTree({ 'playwright.config.ts': '', 'package.json': JSON.stringify({ devDependencies }) });
  const { task, plan, scope } = await taskOn(dir, { pull_image: false, ...settings });
  const { list } = await openLocations(task, { state: new StateStore(tempDir()) }, scope);
  const { backend } = list[0] ?? expect.unreachable();
  if (task.settings.scheduler !== 'swarm') await backend.connect();
  return backend.install(plan.jobs[0] ?? expect.unreachable());
}

test.each([
  ['^1.40.0', []],
  ['1.66.3', []],
  ['1.100.0', [expect.stringContaining("asks for Playwright 1.100.0, and ran on the image's 1.66.1")]],
])('a project that needs only Playwright %s installs nothing, and warns %j', async (version, warnings) => {
  const runtime = await installed(version, { docker_image: 'ours' });
  const run = harvested([plan(['t']), attempt('t'), FINISHED], { runtime });
  expect([runtime.job.image, run.warnings]).toEqual(['ours', warnings]);
});

test('naming a manager asks for an install, which a Swarm cannot share', async () => {
  await expect(installed('1.51.0', { package_manager: 'npm', scheduler: 'swarm' })).rejects.toThrow(
    "not shared between a Swarm's nodes",
  );
});

test("only browsers of another version are mended by the project's own image", async () => {
  const runtime = await installed('1.51.0', { package_manager: 'npm', docker_image: 'other' }, ['other']);
  const remedyWith = (installed: string[]): string | undefined => {
    const browser = { name: 'chromium', revision: '1161', installed };
    const missing = attempt('t', { errors: [{ message: 'No browser.', kind: 'browser-missing', browser }] });
    return harvested([plan(['t']), missing, FINISHED], { runtime }).fault?.remedy;
  };

  expect(remedyWith(['chromium-1200'])).toContain(`docker pull ${MATCHING}`);
  expect(remedyWith([])).not.toContain(MATCHING);
});

test.each([
  ['', [DEFAULT_IMAGE, MATCHING], `image ${MATCHING}`],
  ['', [DEFAULT_IMAGE], `image ${DEFAULT_IMAGE}`],
  ['', [], `Set pull_image, or run there: docker pull ${MATCHING}`],
  ['ours', ['ours', MATCHING], 'image ours'],
  ['ours', [MATCHING], 'Set pull_image, or run there: docker pull ours'],
])('with docker_image "%s" and the images %j, an install is on: %s', async (docker_image, images, outcome) => {
  expect(
    await installed('1.51.0', { package_manager: 'npm', docker_image }, images).then(
      ({ place }) => place,
      ({ remedy }: Fault) => remedy,
    ),
  ).toBe(outcome);
});
