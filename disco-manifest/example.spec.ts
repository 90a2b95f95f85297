import { expect, test } from '@playwright/test';

// Each test becomes an agent, and each top-level step a phase with its status and time.
test('Example, to be replaced', async ({ page }) => {
  await test.step('open the shop', async () => {
    // For a real site: await page.goto('https://shop.example.com');
    await page.setContent('<h1>Shop</h1><label>Search <input></label><ul><li>Tea</li><li>Coffee</li></ul>');
    await expect(page.getByRole('heading')).toHaveText('Shop');
  });

  await test.step('search', async () => {
    await page.getByLabel('Search').fill('tea');
    await expect(page.getByLabel('Search')).toHaveValue('tea');
  });

  // A name=value annotation becomes a module of its own.
  const products = await page.getByRole('listitem').count();
  test.info().annotations.push({ type: 'pandora.metric', description: `products=${products}` });
});
