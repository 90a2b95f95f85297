/** Writes a first test from an address: a trial of `lookingTest` reports what the page has, and `firstTest` asserts it. */

export const FOUND = 'found';

export interface PageSummary {
  title: string;
  /** Something that a visitor sees. Without a role, it is a line of text. */
  landmark?: { role?: string; name: string };
}

/** As people type it: perhaps with spaces around it, or with no scheme. Undefined if it is no web address. */
export function webAddress(typed: string): URL | undefined {
  const text = typed.trim();
  try {
    const url = new URL(/^[a-z][a-z0-9+.-]*:(?!\d+(?:\/|$))/i.test(text) ? text : `https://${text}`);
    return /^https?:$/.test(url.protocol) && !/\s/.test(text) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Text with a digit in it is passed over, since a date, a count or a price would soon be another. */
export function lookingTest(url: URL): string {
  return `import { expect, test } from '@playwright/test';
test(${literal(url.host)}, async ({ page }) => {
  await test.step('open the page', async () => {
    const response = await page.goto(${literal(url.href)});
    expect(response?.status() ?? 200, 'The status of the page').toBeLessThan(400);
  });
  await test.step('look at it', async () => {
    await page.getByRole('heading').first().waitFor({ timeout: 3000 }).catch(() => {});
    const steady = (texts) => texts.map((text) => text.replace(/\\s+/g, ' ').trim()).filter((text) => /^\\D{2,80}$/.test(text));
    const candidates = [];
    for (const [role, level] of [['heading', 1], ['heading'], ['button'], ['link']]) {
      for (const name of steady(await page.getByRole(role, { level }).allInnerTexts()).slice(0, 3)) candidates.push({ role, name });
    }
    for (const name of steady((await page.locator(':root').innerText()).split('\\n')).slice(0, 3)) candidates.push({ name });
    let landmark;
    for (const { role, name } of candidates) {
      const element = role ? page.getByRole(role, { name }) : page.getByText(name);
      if (!landmark && (await element.first().isVisible())) landmark = { role, name };
    }
    const title = steady([await page.title()])[0] ?? '';
    test.info().annotations.push({ type: '${FOUND}', description: JSON.stringify({ title, landmark }) });
  });
});
`;
}

export function firstTest(url: URL, { title, landmark }: PageSummary): string {
  const element = landmark?.role
    ? `getByRole(${literal(landmark.role)}, { name: ${literal(landmark.name)} })`
    : landmark && `getByText(${literal(landmark.name)})`;
  const lines = [
    `const response = await page.goto(${literal(url.href)});`,
    "expect(response?.status(), 'The status of the page').toBeLessThan(400);",
    title && `await expect(page).toHaveTitle(${literal(title)});`,
    element && `await expect(page.${element}.first()).toBeVisible();`,
  ];
  return `import { expect, test } from '@playwright/test';

test(${literal(nameFor(url))}, async ({ page }) => {
  await test.step('open the page', async () => {
    ${lines.filter(Boolean).join('\n    ')}
  });
});
`;
}

export function nameFor(url: URL): string {
  return `${url.host}${url.pathname}`.replace(/\/$/, '').slice(0, 60);
}

/** A site's text stays text in the code. */
function literal(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}
