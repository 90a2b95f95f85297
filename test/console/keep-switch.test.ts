import { expect, test } from 'vitest';
import { wizardAddress } from '../../plugin/view/formats/addresses.ts';
import { STEPS } from '../../plugin/wizard/steps.ts';
import { useRealConsole } from '../support/console/real-console.ts';

const pandora = useRealConsole();

test.each([
  ['keep_warm', 0],
  ['keep_warm and reuse_browser', 1],
])('a task that has %s on shows one switch, which stays on until it is turned off', async (_settings, reuse) => {
  const { admin } = pandora;
  const step = `${wizardAddress(await pandora.task({}, { interval: 0 }))}&page=${STEPS.length}`;
  await admin.page.goto(step);
  // As the last release's wizard saved them.
  await admin.page.locator('[name=_reuseBrowser_]').evaluate((box: HTMLInputElement, checked) => {
    box.checked = checked;
    box.insertAdjacentHTML('afterend', '<input type="hidden" name="_keepWarm_" value="1">');
    for (const names of document.querySelectorAll<HTMLInputElement>('[name=name_fields]')) names.value += ',_keepWarm_';
  }, reuse === 1);
  await admin.submit('[name=complete_button]');

  const box = admin.page.locator('input[type=checkbox]:is([name=_keepWarm_], [name=_reuseBrowser_])');
  const isOnThenSaved = async (checked: boolean) => {
    await admin.page.goto(step);
    expect((await admin.page.innerText('body')).match(/Keep (?:the container|warm)/g)).toEqual(['Keep the container']);
    const isOn = await box.isChecked();
    await box.evaluate((input, value) => Object.assign(input, { checked: value }), checked);
    await admin.submit('[name=complete_button]');
    return isOn;
  };
  const seen = [await isOnThenSaved(false), await isOnThenSaved(true), await isOnThenSaved(true)];
  expect(seen).toEqual([true, false, true]);
});
