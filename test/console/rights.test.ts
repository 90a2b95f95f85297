import { expect, test } from 'vitest';
import { agentAddress } from '../../plugin/view/formats/addresses.ts';
import { GROUPS, useRealConsole } from '../support/console/real-console.ts';

const pandora = useRealConsole();

test("a wizard task runs, and its run is shown to its group's users alone", async () => {
  const task = await pandora.task({
    test: `import { test } from '@playwright/test';
      test('${pandora.tag}', ({ page }) => test.step('draw', () => page.setContent('<h1>Hello</h1>')));`,
  });
  const [transaction] = await pandora.results(task);
  expect(transaction).toMatchObject({ groupId: GROUPS.servers, record: { verdict: 'passed' } });

  const reader = await pandora.user(GROUPS.servers, 'AR');
  await reader.page.goto(agentAddress(transaction?.name ?? ''));
  await reader.page.getByRole('heading', { name: pandora.tag }).waitFor();
  expect(await pandora.transactions(task, await pandora.user(GROUPS.servers, 'RR'))).toHaveLength(1);
  expect(await pandora.transactions(task, await pandora.user(GROUPS.firewalls, 'AR', 'AW'))).toEqual([]);
});
