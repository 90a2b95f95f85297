import type { Page } from '@playwright/test';

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
export const trialPanel = (page: Page) => page.getByRole('region', { name: 'Trial' });

/** Replaces the test, as a paste does. */
export async function typeTest(page: Page, text: string): Promise<void> {
  await field(page, 'Test').click();
  await page.keyboard.press('Control+a');
  await field(page, 'Test').evaluate((editor, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Presses Save, and returns the task's id. */
export async function saveDraft(page: Page): Promise<number> {
  await Promise.all([page.waitForResponse(/action=save/), button(page, 'Save').click()]);
  const said = page.getByText(/^Saved\.$|^Nothing was saved/);
  if ((await said.innerText()) !== 'Saved.') throw new Error(await said.innerText());
  return Number(new URL(page.url()).searchParams.get('edit'));
}
