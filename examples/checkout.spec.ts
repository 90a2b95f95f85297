import { expect, test } from '@playwright/test';

// A task sets this with "variables": "SHOP_URL=...".
test.use({ baseURL: process.env.SHOP_URL });

// Each test becomes an agent, and each step a phase with a status and a time.
test('checkout', async ({ page }) => {
  await test.step('open home', async () => {
    await page.goto('/');
    await expect(page).toHaveTitle(/Demo Shop/);
  });

  await test.step('login', async () => {
    await page.getByRole('link', { name: 'Sign in' }).click();
    await page.getByLabel('User').fill('demo');
    await page.getByLabel('Password').fill('demo');
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(page.getByText('Signed in as demo')).toBeVisible();
  });

  await test.step('add to cart', async () => {
    await page.getByRole('button', { name: 'Add Sencha to cart' }).click();
    await page.getByRole('button', { name: 'Add Rooibos to cart' }).click();
    await expect(page.getByTestId('cart-count')).toHaveText('2');
  });

  await test.step('pay', async () => {
    await page.getByRole('link', { name: 'Cart' }).click();
    const total = await page.getByTestId('total').innerText();
    // This becomes a module of its own, named order_total.
    test.info().annotations.push({ type: 'pandora.metric', description: `order_total=${total.replace('€', '')}` });

    await page.getByRole('button', { name: 'Place order' }).click();
    await expect(page.getByRole('heading')).toHaveText('Thank you');
  });
});
