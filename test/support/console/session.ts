import type { Browser, Page } from '@playwright/test';
import { PACKAGE_NAME } from '../../../plugin/view/formats/addresses.ts';

export const DISCOVERY = 'index.php?sec=gservers&sec2=godmode/servers/discovery';

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}. docs/development.md says how to test against a real console.`);
  return value;
}

export const consoleUrl = () => setting('PANDORA_URL').replace(/\/?(index\.php.*)?$/, '/');

/** A user's browser tab on the console. Addresses are relative to the console's. */
export class Session {
  private constructor(readonly page: Page) {}

  static async logIn(browser: Browser, user = setting('PANDORA_USER'), password = setting('PANDORA_PASSWORD')) {
    const page = await browser.newPage({ baseURL: consoleUrl(), viewport: { width: 1400, height: 1000 } });
    page.setDefaultTimeout(90_000);
    await page.route(
      (url) => url.origin !== new URL(consoleUrl()).origin,
      (route) => route.abort(),
    );
    await page.goto('index.php');
    const csrf_code = await page.inputValue('[name=csrf_code]');
    // The redirect leads to the home page, which logs out a user who may not see agents.
    const form = { nick: user, pass: password, csrf_code };
    const answer = await page.request.post('index.php?login=1', { form, maxRedirects: 0 });
    if (answer.status() !== 302) throw new Error(`The console refused the login of ${user}.`);
    return new Session(page);
  }

  /** The HTML of a page, with no script run. */
  async get(address: string): Promise<string> {
    return (await this.page.request.get(address)).text();
  }

  async post(address: string, form: Record<string, string | number>): Promise<string> {
    return (await this.page.request.post(address, { form })).text();
  }

  /** Asks the Transactions page's own PHP, as in `list` or `transaction&agent=…&range=24h`. */
  async api(query: string) {
    return JSON.parse(await this.get(`ajax.php?page=attachment/discovery/${PACKAGE_NAME}/view/api&action=${query}`));
  }

  /** Presses a button that submits a form, and waits for the page that follows. */
  async submit(selector: string): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.page.locator(selector).dispatchEvent('click')]);
  }
}
