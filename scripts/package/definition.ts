import { NOT_SEALED } from '../../plugin/task/password.ts';
import { DEBUG_FOLDER } from '../../plugin/task/roots.ts';
import { SETTINGS, type Setting, type SettingKey } from '../../plugin/task/settings.ts';
import { VERSION } from '../../plugin/version.ts';
import { PACKAGE_NAME, VIEW_ADDRESS } from '../../plugin/view/formats/addresses.ts';
import { fieldFor, TEST_PARTS, TRIAL_MACRO } from '../../plugin/wizard/field.ts';
import { type FieldKey, STEPS, type Step } from '../../plugin/wizard/steps.ts';
import { type Ini, type IniEntry, writeIni } from './ini.ts';

const HEADER = '; Written by `npm run manifest` from plugin/task/settings.ts and plugin/wizard/. Edit those.\n\n';

const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];
const FIELD_KEYS: readonly FieldKey[] = [...SETTING_KEYS, 'test'];
const UNSHOWN_DEFAULTS = [...TEST_PARTS, TRIAL_MACRO].map((macro): IniEntry => [`default_value[${macro}]`, '']);

/** Each page of the wizard shows the steps' names as HTML. Asking for this picture installs the wizard's guard. */
const GUARD_PICTURE = `<img hidden alt src=ajax.php?page=attachment/discovery/${PACKAGE_NAME}/view/editor&action=guard>`;

/**
 * The text of discovery_definition.ini. Pandora pastes values into commands and templates unescaped, and checks none
 * of them, not even a number or a choice. So each goes alone into a file of its own, and the task's JSON stays empty.
 */
export function definition(exampleTest: string): string {
  return (
    HEADER +
    writeIni({
      discovery_extension_definition: [...extension(), ...defaults(exampleTest), ...UNSHOWN_DEFAULTS],
      config_steps: STEPS.flatMap(stepEntries),
      ...Object.assign({}, ...STEPS.map(fieldSections)),
      tempfile_confs: [
        ['file[_fileConf_]', '{}'],
        ['file[_fileCron_]', '__taskCron__'],
        ['file[_fileTrial_]', TRIAL_MACRO],
        ['file[_fileGroup_]', '__taskGroup__'],
        ...SETTING_KEYS.map((key): IniEntry => [`file[${fileMacro(key)}]`, fieldFor(key).macro]),
        [`file[${fileMacro('test')}]`, [fieldFor('test').macro, ...TEST_PARTS].join('')],
      ],
    })
  );
}

function extension(): IniEntry[] {
  const monitor = [
    // The console's key for secrets is in the spool.
    "env 'PANDORA_PLAYWRIGHT_SPOOL=__incomingDir__'",
    `'_runner_' -c '_fileConf_' -s '${fileMacro('test')}'`,
    "-t '__taskMD5__' -i '__taskInterval__' -g '__taskGroupID__' --cron-file '_fileCron_'",
    "--spool '__incomingDir__' --group-file '_fileGroup_' --trial-file '_fileTrial_'",
    `--debug-root '__incomingDir__/${DEBUG_FOLDER}'`,
    ...SETTING_KEYS.map((key) => `--field '${key}=${fileMacro(key)}'`),
  ];
  return [
    ['short_name', PACKAGE_NAME],
    ['section', 'app'],
    ['name', 'Playwright'],
    ['version', VERSION],
    // The console shows it as HTML, and stores 250 characters of it, in which a space or a quote counts as six.
    ['description', `Times each step of a Playwright test. <a href=${VIEW_ADDRESS}><u>Transactions</u></a>`],
    // The console drops the modes in the zip, and makes executable only what is named here.
    ['execution_file[_runner_]', 'pandora_playwright'],
    ['execution_file[_encrypter_]', 'password_encrypter'],
    ['exec[]', monitor.join(' ')],
    ['passencrypt_script', 'password_encrypter'],
    ['passencrypt_exec', `'_passencrypt_script_' -e --from-console -p '_password_' || printf ${NOT_SEALED}`],
    ['passdecrypt_script', 'password_encrypter'],
    // Given no output, the console would show the stored value.
    ['passdecrypt_exec', `'_passdecrypt_script_' -d --for-console -p '_password_' || printf ${NOT_SEALED}`],
  ];
}

function defaults(exampleTest: string): IniEntry[] {
  return FIELD_KEYS.map((key) => [
    `default_value[${fieldFor(key).macro}]`,
    key === 'test' ? exampleTest : startingValue(SETTINGS[key]),
  ]);
}

/** Always text: an upgrade adds a `false` default to older tasks as empty. */
function startingValue(setting: Setting): string {
  const value = setting.tickedInWizard ?? setting.default;
  return String(typeof value === 'boolean' ? Number(value) : value);
}

function stepEntries(step: Step, index: number): IniEntry[] {
  const options = Object.entries(step.drawnFrom ?? {}).map(([option, key]) => `--${option} '${fileMacro(key)}'`);
  return numbered(index, {
    name: index === 0 ? step.title + GUARD_PICTURE : step.title,
    ...(step.drawnFrom && { script_data_fields: `'_runner_' wizard-step ${options.join(' ')}` }),
    custom_fields: sectionName(step),
    fields_columns: step.columns,
  });
}

/** A step's section, and one more for each select that brings its own options. */
function fieldSections(step: Step): Ini {
  const optionSections: Ini = {};
  const entries = step.fields.flatMap((key, index) => {
    const { select_data: options, ...field } = fieldFor(key);
    if (typeof options !== 'object') return numbered(index, { ...field, ...(options && { select_data: options }) });
    optionSections[`${key}_options`] = Object.entries(options).map(([value, label]) => [`option[${value}]`, label]);
    return numbered(index, { ...field, select_data: `${key}_options` });
  });
  return { [sectionName(step)]: entries, ...optionSections };
}

function numbered(index: number, values: Record<string, IniEntry[1]>): IniEntry[] {
  return Object.entries(values).map(([key, value]) => [`${key}[${index + 1}]`, value]);
}

function sectionName(step: Step): string {
  return step.title.toLowerCase().replaceAll(' ', '_');
}

/** `_browser_` is written to the file `_fileBrowser_`. */
function fileMacro(key: FieldKey): string {
  return fieldFor(key).macro.replace(/^_(.)/, (_start, letter: string) => `_file${letter.toUpperCase()}`);
}
