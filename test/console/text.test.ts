import type { Page } from '@playwright/test';
import { expect, test } from 'vitest';
import { useRealConsole } from '../support/console/real-console.ts';
import { DISCOVERY } from '../support/console/session.ts';

const pandora = useRealConsole();

/** Each would leave an element or an attribute named `injected`, if the console took it for HTML. */
const TEXTS = [
  '<img injected src=x><textarea injected>',
  '" injected="1',
  "' injected='1",
  '&lt;b injected&gt;&amp;lt;b injected&amp;gt;',
  "');document.body.toggleAttribute('injected');//",
  '");document.body.toggleAttribute("injected");//',
];

const source = (tag: string) => `import { test, expect } from '@playwright/test';
const texts = ${JSON.stringify(TEXTS)};
test('${tag} ' + texts.join(' '), async ({ page }) => {
  for (const text of [...texts, 'press <Enter> if a < b', 'vote 👍', 'vote 👎']) await test.step(text, () => {});
  for (const [index, text] of [...texts, 'data:image/png" injected="1'].entries())
    test.info().annotations.push({ type: 'pandora.metric', description: 'm' + index + text.replaceAll('=', '') + '=' + text });
  await test.step('<Enter>" injected="1', async () => {
    await page.setContent('<h1></h1>');
    await page.locator('h1').evaluate((heading, text) => (heading.textContent = text), texts.join(' '));
    throw new Error(await page.innerText('h1'));
  });
});`;

/** Also points at whatever has a tip, which the console draws as HTML, and follows each link that is a script. */
async function injectedInto(page: Page): Promise<string[]> {
  await page.waitForLoadState('networkidle');
  return page.evaluate(async () => {
    const found = new Set<string>();
    const look = () => {
      for (const element of document.querySelectorAll('[injected]')) found.add(element.outerHTML.slice(0, 300));
    };
    for (const element of document.querySelectorAll('.forced_title, [title]')) {
      element.dispatchEvent(new MouseEvent('mouseover', { bubbles: true }));
      look();
    }
    for (const link of document.querySelectorAll<HTMLElement>(
      'a[href*=toggleAttribute][href^=javascript], [onclick*=toggleAttribute]',
    )) {
      link.click();
      await new Promise((resume) => setTimeout(resume, 100));
      look();
    }
    look();
    return [...found];
  });
}

test("titles, steps, metrics and a site's words stay text on the console's pages", async () => {
  const task = await pandora.task({ test: source(pandora.tag), error_history_module: true, full_report: true });
  const [{ id } = { id: 0 }] = await pandora.results(task);
  const { page } = pandora.admin;
  const pages = {
    agent: `index.php?sec=estado&sec2=operation/agentes/ver_agente&id_agente=${id}`,
    'Monitor detail': `index.php?sec=view&sec2=operation/agentes/status_monitor&ag_freestring=${pandora.tag}&status=-1`,
    'Agent detail': `index.php?sec=view&sec2=operation/agentes/estado_agente&search=${pandora.tag}`,
    'Manage agents': `index.php?sec=gagente&sec2=godmode/agentes/modificar_agente&search=${pandora.tag}`,
    modules: `index.php?sec=gagente&sec2=godmode/agentes/configurar_agente&tab=module&id_agente=${id}`,
    'more modules': `index.php?sec=gagente&sec2=godmode/agentes/configurar_agente&tab=module&id_agente=${id}&offset=20`,
    'last modules': `index.php?sec=gagente&sec2=godmode/agentes/configurar_agente&tab=module&id_agente=${id}&offset=40`,
    events: 'index.php?sec=eventos&sec2=operation/events/events',
    search: `index.php?keywords=${pandora.tag}&head_search_keywords=abc`,
    tasks: `${DISCOVERY}&wiz=tasklist`,
  };
  const shown: Record<string, string> = {};
  for (const [name, address] of Object.entries(pages)) {
    await page.goto(address);
    expect.soft(await injectedInto(page), name).toEqual([]);
    shown[name] = await page.locator('body').innerText();
  }
  expect(shown.events).toContain('Phase ‹Enter›');

  const { modules } = (await pandora.admin.api(`summaries&ids=${id}`))[0].agent;
  const names =
    (await pandora.admin.api(`transaction&agent=${(await pandora.transactions(task))[0]?.name}&range=24h`)).agent
      ?.modules ?? modules;
  expect(names.map(({ name }: { name: string }) => name)).toEqual(
    expect.arrayContaining([
      'Phase vote 👍 status',
      'Phase vote 👎[1F44E] status',
      'Phase press ‹Enter› if a < b status',
    ]),
  );
});
