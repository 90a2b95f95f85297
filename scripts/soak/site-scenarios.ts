/** Sites that break in ways that look like a mistake of the test or a trouble of the worker. */
import type { Breakage } from './breakable-site.ts';
import type { Outcome } from './lane.ts';
import { mustBe, type Scenario, sequence } from './scenarios.ts';

const BUYS = `test('t', async ({ page }) => { await page.goto(PAGE); await page.getByText('Buy').click({ timeout: WAIT }); });`;
const TYPES_NAME = `const name = (await fetch(PAGE)).headers.get('x-name'); await page.setContent('<input>'); await page.fill('input', name);`;

export const SITE_SCENARIOS: Scenario[] = [
  afterPass('A page fills the memory', /took all of the container's/, 'greedy', BUYS.replace('WAIT', '60_000'), {
    memory_limit_mb: 700,
  }),
  afterPass('A page opens windows for ever', /took all of the container's/, 'windows', BUYS.replace('WAIT', '60_000'), {
    memory_limit_mb: 700,
  }),
  afterPass(
    'An assertion with no await meets an outage',
    /never awaited/,
    'error',
    `test('t', async ({ page }) => { await page.goto(PAGE); expect(page.getByText('Buy')).toBeVisible({ timeout: 60_000 }); await page.waitForTimeout(4000); });`,
  ),
  afterPass('An answer loses a field', /expected string/, 'empty', `test('t', async ({ page }) => { ${TYPES_NAME} });`),
  afterPass(
    'A test measures a page that has become slow',
    /toBeLessThan|< 2900/,
    'slow',
    `test('t', async () => {
      performance.mark('asked');
      await fetch(PAGE);
      performance.measure('answered', 'asked');
      expect(performance.getEntriesByName('answered')[0].duration).toBeLessThan(2900);
    });`,
  ),
  {
    ...afterPass(
      'Code at the top of the file meets an outage',
      /Not run: loading the tests failed/,
      'error',
      `expect((await fetch(PAGE)).status).toBe(200); test('t', () => {});`,
    ),
    allowed: ['down beside a fault'],
  },

  atOnce(
    "Node's fetch gets a 500 on the first run",
    'down',
    /500/,
    'error',
    `test('t', async ({ page }) => { ${TYPES_NAME} });`,
  ),
  atOnce(
    'A frame gets a 500 on the first run',
    'down',
    /500/,
    'error',
    `test('t', async ({ page }) => {
      await page.setContent('<input><iframe src="' + PAGE + '"></iframe>');
      await page.fill('input', await page.frames()[1].evaluate('document.querySelector("button")?.textContent'));
    });`,
  ),
  atOnce(
    'A socket gets a 500 on the first run',
    'down',
    /500/,
    'error',
    `test('t', async ({ page }) => {
      await page.goto(new URL('/sorry', PAGE).href);
      const firstMessage = (url) => new Promise((resolve) => {
        Object.assign(new WebSocket(url), { onmessage: ({ data }) => resolve(data), onclose: () => resolve(null) });
      });
      const name = await page.evaluate(firstMessage, PAGE.replace('http', 'ws'));
      await page.setContent('<input>');
      await page.fill('input', name);
    });`,
  ),
  atOnce(
    'A page logs 10,000 objects a second',
    'up',
    /OK/,
    'chatty',
    `test('t', async ({ page }) => { await page.goto(PAGE); await page.waitForTimeout(4000); await page.getByText('Buy').click(); });`,
  ),
  atOnce(
    'A window opens during a wait that fails',
    'down',
    /"Phase \/popup[^"]* status"[^}]*"data":0/,
    'popup',
    BUYS.replace('WAIT', '3000'),
  ),

  sequence('Each failure lands on a new address', 'down', /./, async (home) => {
    const [lane, page, phases] = [home.anew(), home.breakablePage('slug'), new Set<string>()];
    await page.breakIt();
    const run = async (): ReturnType<typeof mustBe> => {
      const verdict = await mustBe('down', lane.start(on(page.url, BUYS.replace('WAIT', '500'))));
      for (const [name] of verdict.detail.matchAll(/"Phase \/sorry[^"]* status"/g)) phases.add(name);
      if (phases.size > 3) throw new Error(`Phases pile up: ${[...phases].join(', ')}`);
      return verdict;
    };
    for (let runs = 0; runs < 4; runs++) await run();
    return run();
  }),
];

function on(url: string, source: string): string {
  return `const PAGE = '${url}';\n${source}`;
}

/** The test passes, its page breaks, and a setting changes that has no bearing on either. It must then be down. */
function afterPass(name: string, says: RegExp, how: Breakage, source: string, settings = {}): Scenario {
  return sequence(name, 'down', says, async (lane) => {
    const { url, breakIt } = lane.breakablePage(how);
    await mustBe('up', lane.start(on(url, source), settings));
    await breakIt();
    return lane.start(on(url, source), { ...settings, global_timeout: 90 }).done;
  });
}

/** The page is broken before the test has ever run. */
function atOnce(name: string, outcome: Outcome, says: RegExp, how: Breakage, source: string): Scenario {
  return sequence(name, outcome, says, async (lane) => {
    const { url, breakIt } = lane.breakablePage(how);
    await breakIt();
    return lane.start(on(url, source)).done;
  });
}
