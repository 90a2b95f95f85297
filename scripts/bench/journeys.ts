/** The transactions that are measured, each written for Playwright, whose steps Elastic Synthetics shares, and for k6. */
import { GITEA } from '../environment/gitea.ts';

export interface Journey {
  name: string;
  /** Each step's code, by its title. */
  steps: Record<string, string>;
  k6: string;
}

/** Three steps on the demo shop, whose pages cost next to nothing. */
export function shopJourney(url: string): Journey {
  return {
    name: 'shop',
    steps: {
      'open home': `await page.goto('${url}'); await expect(page).toHaveTitle(/Demo Shop/);`,
      'open login': `await page.getByRole('link', { name: 'Sign in' }).click();`,
      'fill in': `await page.getByLabel('User').fill('demo'); await expect(page.getByLabel('User')).toHaveValue('demo');`,
    },
    k6: `await page.goto('${url}');
      if (!/Demo Shop/.test(await page.title())) throw new Error('Wrong title');
      await Promise.all([page.waitForNavigation(), page.getByRole('link', { name: 'Sign in' }).click()]);
      await page.getByLabel('User').fill('demo');
      if ((await page.getByLabel('User').inputValue()) !== 'demo') throw new Error('Wrong value');`,
  };
}

/** Four steps on a real application. */
export function giteaJourney(url: string): Journey {
  const { user, password, repository, issues } = GITEA;
  const open = (path: string): string => `await page.goto('${new URL(path, url)}');`;
  const fillIn = `await page.locator('#user_name').fill('${user}'); await page.locator('#password').fill('${password}');`;
  const [submit, titles] = [`page.locator('form button.primary')`, `page.locator('a.issue-title')`];
  const [heading, newest] = [`page.locator('#issue-title-display h1')`, `Order ${issues} is late`];
  return {
    name: 'Gitea',
    steps: {
      'open login': open('/user/login'),
      'log in': `${fillIn} await ${submit}.click(); await expect(page).toHaveTitle(/Dashboard/);`,
      'list issues': `${open(`/${user}/${repository}/issues`)} await expect(${titles}).toHaveCount(${issues});`,
      'read one': `await ${titles}.first().click(); await expect(${heading}).toContainText('${newest}');`,
    },
    k6: `${open('/user/login')} ${fillIn}
      await Promise.all([page.waitForNavigation(), ${submit}.click()]);
      if (!/Dashboard/.test(await page.title())) throw new Error('Not logged in');
      ${open(`/${user}/${repository}/issues`)}
      if ((await ${titles}.count()) !== ${issues}) throw new Error('Wrong count');
      await Promise.all([page.waitForNavigation(), ${titles}.first().click()]);
      if (!(await ${heading}.innerText()).includes('${newest}')) throw new Error('Wrong issue');`,
  };
}

/** A journey's steps, as calls of the function `step`. */
export function stepCalls({ steps }: Journey, step: string): string {
  return Object.entries(steps)
    .map(([title, code]) => `  ${step}('${title}', async () => { ${code} });`)
    .join('\n');
}

export function playwrightSpec(journey: Journey): string {
  return `import { test, expect } from '@playwright/test';
test('${journey.name}', async ({ page }) => {
${stepCalls(journey, 'await test.step')}
});
`;
}
