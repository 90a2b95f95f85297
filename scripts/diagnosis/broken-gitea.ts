import { join } from 'node:path';
import { build } from 'esbuild';
import type { DockerCli } from '../environment/docker.ts';
import { GITEA, launchGitea } from '../environment/gitea.ts';
import { launchSite, type Site } from '../environment/site.ts';
import { ROOT } from '../project.ts';
import { BREAKAGES, type Breakage } from './breakages.ts';

/** Gitea behind a proxy that can break it. */
export interface BrokenGitea {
  /** A test that signs in and reads an issue. It takes the password from the variable `PASSWORD`. */
  spec: string;
  /** Without a breakage, mends it. */
  set(breakage?: Breakage): Promise<void>;
}

const LIFETIME_SECONDS = 4 * 3600;

/** `afterwards` is given what stops each container. */
export async function launchBrokenGitea(
  docker: DockerCli,
  image: string,
  afterwards: (stop: () => Promise<void>) => void,
): Promise<BrokenGitea> {
  const entryPoints = [join(ROOT, 'scripts/diagnosis/proxy.ts')];
  const { outputFiles } = await build({ entryPoints, bundle: true, platform: 'node', write: false });
  const launchProxy = async (...flags: string[]): Promise<Site> => {
    const source = outputFiles.map(({ text }) => text).join('');
    const site = await launchSite(docker, image, source, { flags, lifetimeSeconds: LIFETIME_SECONDS });
    afterwards(site.stop);
    return site;
  };
  const gitea = await launchGitea(docker, image, LIFETIME_SECONDS);
  afterwards(gitea.stop);
  const thirdParty = await launchProxy();
  const front = await launchProxy(`--env=UPSTREAM=${gitea.url}`, `--env=THIRD_PARTY=${thirdParty.url}`);
  return {
    spec: transaction(front.url),
    set: async (breakage) => {
      const path = `/breakage/${breakage ? BREAKAGES.indexOf(breakage) : -1}`;
      const calls = [front, thirdParty].map(({ url }) => `fetch('${url}${path}', { method: 'PUT' });`);
      await docker('exec', front.container, 'node', '--eval', calls.join(''));
    },
  };
}

function transaction(url: string): string {
  const { user, repository } = GITEA;
  return `import { test, expect } from '@playwright/test';
test('Read an issue', async ({ page }) => {
  await test.step('sign in', async () => {
    await page.goto('${url}/user/login');
    await page.getByLabel('Username or Email Address').fill('${user}');
    await page.getByLabel('Password').fill(process.env.PASSWORD);
    await page.getByRole('button', { name: 'Sign In' }).click();
  });
  await test.step('open repository', async () => {
    await page.locator('#dashboard-repo-list').getByText('${user}/${repository}').click();
  });
  await test.step('list issues', async () => {
    await page.getByRole('link', { name: 'Issues ${GITEA.issues}' }).click();
    await expect(page.getByRole('link', { name: 'Order 15 is late' })).toBeVisible();
  });
  await test.step('read issue', async () => {
    await page.getByRole('link', { name: 'Order 7 is late' }).click();
    await expect(page.getByText('It has not come.').first()).toBeVisible();
  });
});
`;
}
