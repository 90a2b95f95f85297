import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect } from 'vitest';
import { SETTINGS, type Setting } from '../../../plugin/task/settings.ts';
import { VIEW_ADDRESS } from '../../../plugin/view/formats/addresses.ts';
import { fieldFor, TEST_PARTS, TRIAL_MACRO } from '../../../plugin/wizard/field.ts';
import { SSH_FIELDS } from '../../../plugin/wizard/steps.ts';
import { currentDefinition, DEFINITION_FILE, MANIFEST } from '../../../scripts/package/manifest.ts';
import { type Definition, parseDefinition, type Row, refusals, rowsOf } from '../../support/pandora/definition.ts';
import { consoleEncode, phpTest } from '../../support/pandora/php.ts';

const text = readFileSync(DEFINITION_FILE, 'utf8');
/** All that `wizard-step` may draw. */
const DRAWN: Record<string, object[]> = {
  'Worker setup': SSH_FIELDS.map(fieldFor),
  'Advanced setup': [fieldFor('reuse_browser'), fieldFor('keep_warm')],
};
let ini: Definition;
let app: Definition['discovery_extension_definition'];
let steps: Row[][];
let fields: Row[];

beforeAll(() => {
  ini = parseDefinition(text);
  app = ini.discovery_extension_definition;
  steps = rowsOf(ini.config_steps).map((step) => [
    ...((DRAWN[String(step.name)] ?? []) as unknown as Row[]),
    ...rowsOf(ini[String(step.custom_fields)]),
  ]);
  fields = steps.flat();
});

phpTest('the checked-in definition is current: run `npm run manifest` if not', () => {
  expect(text).toBe(currentDefinition());
});

phpTest("the description links to the view, and fits the console's column once it is encoded", () => {
  expect(app.description).toContain(`<a href=${VIEW_ADDRESS}>`);
  expect(consoleEncode([String(app.description)])[0]?.length).toBeLessThanOrEqual(250);
});

phpTest("it meets the console's rules", () => {
  expect(refusals(ini)).toEqual([]);
  expect(app.short_name).toBe('pandorafms.playwright.1');
  expect(rowsOf(ini.config_steps).map(({ name }) => name)).toEqual([
    expect.stringMatching(/^Basic setup<img hidden [^>]*action=guard>$/),
    'Worker setup',
    'Test setup',
    'Alerts',
    'Project setup',
    'Advanced setup',
  ]);
});

phpTest.each([
  ['section = "app"', 'section = "apps"', 'section is unknown'],
  ['file[_fileConf_]', 'file[_file_conf_]', 'a macro is misnamed'],
  ['name[2] = "Worker setup"', 'name[2] = "worker_setup"', 'a step is named like a section'],
  ['[browser_options]', '[browsers]', '_browser_: no options'],
])('those rules notice %s turned into %s', (before, after, refusal) => {
  expect(refusals(parseDefinition(text.replace(before, after)))).toEqual([refusal]);
});

phpTest('the wizard has one field for each setting, and one for the test', () => {
  const macros = [...Object.values(SETTINGS).map(({ macro }) => macro), '_playwrightTest_'].sort();
  expect(fields.map(({ macro }) => macro).sort()).toEqual(macros);
  expect(Object.keys(app.default_value).sort()).toEqual([...macros, ...TEST_PARTS, TRIAL_MACRO].sort());
});

phpTest.each(Object.entries<Setting>(SETTINGS))('the field for %s agrees with the settings table', (key, setting) => {
  const field = fields.find(({ macro }) => macro === setting.macro);
  const start = setting.tickedInWizard ?? setting.default;
  expect(field).toMatchObject({ name: setting.label, tip: expect.stringContaining(setting.help) });
  expect(field?.type === 'checkbox').toBe(setting.type === 'flag');
  expect(app.default_value[setting.macro]).toBe(start === true ? '1' : start === false ? '0' : String(start));
  expect(Object.keys(ini[String(field?.select_data)]?.option ?? {})).toEqual(
    'choices' in setting ? setting.choices : [],
  );

  const [, file = ''] = new RegExp(`--field '${key}=(\\w+)'`).exec(app.exec.join()) ?? [];
  expect(ini.tempfile_confs.file[file]).toBe(setting.macro);
});

phpTest('the test field starts with the example, character for character', () => {
  expect(app.default_value._playwrightTest_).toBe(readFileSync(join(MANIFEST, 'example.spec.ts'), 'utf8'));
});

phpTest('only the SSH address is mandatory: anything but a real false would block the form', () => {
  expect(fields.filter((field) => field.mandatory_field !== false).map(({ name }) => name)).toEqual(['SSH address']);
});

phpTest('a field depends only on a checkbox of its own step', () => {
  for (const step of steps) {
    const checkboxes = step.filter(({ type }) => type === 'checkbox').map(({ macro }) => macro);
    const needed = step.flatMap((field) => field.show_on_true ?? field.encrypt_on_true ?? []);
    expect(checkboxes).toEqual(expect.arrayContaining(needed));
  }
});

phpTest('labels and tips hold nothing that the console would take for HTML', () => {
  expect(fields.filter(({ name, tip }) => !tip || /[<>&"]/.test(`${name}${tip}`))).toEqual([]);
});

phpTest('no typed value is pasted into a command, or into a file beside other text', () => {
  const typed = new RegExp(Object.keys(app.default_value).join('|'), 'i');
  const commands = [...app.exec, ...rowsOf(ini.config_steps).map((step) => String(step.script_data_fields ?? ''))];
  const alone = [...Object.keys(app.default_value), ['_playwrightTest_', ...TEST_PARTS].join('')];
  const templates = Object.values(ini.tempfile_confs.file).filter((template) => !alone.includes(template));
  expect([...commands, ...templates].filter((template) => typed.test(template))).toEqual([]);
});
