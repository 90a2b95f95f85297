import { expect, test } from '@playwright/test';

test.use({ baseURL: process.env.SHOP_URL });

// This one fails on purpose: the shop offers Oolong, and then answers the order with an error.
test('order oolong', async ({ page }) => {
  await test.step('login', async () => {
    await page.request.post('/login', { form: { user: 'demo', password: 'demo' }, failOnStatusCode: true });
  });

  await test.step('add to cart', async () => {
    await page.goto('/');
    const products = await page.getByRole('article').count();
    test.info().annotations.push({ type: 'pandora.metric', description: `products_on_sale=${products}` });

    await page.getByRole('button', { name: 'Add Oolong to cart' }).click();
    await expect(page.getByTestId('cart-count')).toHaveText('1');
  });

  await test.step('pay', async () => {
    await page.goto('/cart');
    await page.getByRole('button', { name: 'Place order' }).click();
    await expect(page.getByRole('heading')).toHaveText('Thank you', { timeout: 3000 });
  });
});
