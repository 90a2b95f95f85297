/**
 * Between what people type, in the editor or the wizard, and the macros that Pandora stores for a task. The console's
 * PHP reads and writes the rows and checks the rights; everything about the values is decided here.
 */
import { explain, Fault } from '../../runner/fault.ts';
import { assignments } from '../task/environment.ts';
import { withLabels } from '../task/labels.ts';
import { readLocations } from '../task/locations.ts';
import { readNetwork } from '../task/network.ts';
import { isPacked, MAX_STORED_BYTES, pack, signsOfDamage, unpack } from '../task/packed.ts';
import { openPassword, sealedWith, sealForConsole } from '../task/password.ts';
import { readSettings } from '../task/read-settings.ts';
import { SETTING_GROUPS, SETTINGS, type SettingKey } from '../task/settings.ts';
import { type FormField, type Grant, MAX_TEST_BYTES, type Values } from '../view/formats/task-form.ts';
import { fieldFor, TEST_PARTS } from './field.ts';
import { MASK, MASKINGS } from './masks.ts';
import { FOREIGN } from './password-field.ts';
import type { FieldKey } from './steps.ts';

export interface FormRequest {
  /** By macro, as is `typed`. A field that was not typed keeps its value. */
  stored: Values;
  typed?: Values;
  /** `stored` is another task's, so all that it may use is given anew. */
  isCopy?: boolean;
}

export interface FormAnswer {
  fields: FormField[];
  /** What a form shows once `changes` are stored. */
  values: Values;
  /** Also without `typed`, for secrets that an earlier version stored in the clear. */
  changes: Values;
  /** Why `typed` must not be stored. */
  problems: string[];
  /** What is wrong with `stored`. */
  notices: string[];
  /** What `typed` lets the task use that it could not before. */
  grants: Grant[];
}

type Texts = Record<FieldKey, string>;

const FIELDS: FormField[] = [
  { ...fieldFor('test'), key: 'test', group: '' },
  ...Object.entries(SETTING_GROUPS).flatMap(([group, settings]) =>
    (Object.keys(settings) as SettingKey[]).map((key) => ({ ...fieldFor(key), key, group, sealed: key in MASKINGS })),
  ),
];

const FILE_SETTINGS: readonly SettingKey[] = ['secrets_file', 'ssh_key_file', 'project_key_file'];

export function taskForm({ stored, typed = {}, isCopy }: FormRequest): FormAnswer {
  const answer: FormAnswer = { fields: FIELDS, values: {}, changes: {}, problems: [], notices: [], grants: [] };
  const [before, after] = [{}, {}] as [Texts, Texts];
  for (const field of FIELDS) {
    const { macro, key } = field as FormField & { key: FieldKey };
    const masking = MASKINGS[key as SettingKey];
    const old = storedText(key, stored);
    const opened = attempt(() => open(key, old, stored), answer.notices);
    after[key] = before[key] = opened ?? '';
    const shown = opened === undefined && key === 'ssh_password' ? MASK : (masking?.hide(before[key]) ?? before[key]);

    // The wizard fills its password field with the stored value itself.
    const text = typed[macro]?.replace(/\r\n?/g, '\n');
    const isKept =
      text === undefined || (masking && [shown, old, FOREIGN].includes(text)) || (!opened && text === shown);
    if (!isKept) after[key] = attempt(() => masking?.restore(text, before[key]) ?? text, answer.problems) ?? '';
    answer.values[macro] = isKept ? shown : (masking?.hide(after[key]) ?? after[key]);

    const isExposed = opened && shown !== opened && (sealedWith(old) ?? 'builtin') === 'builtin';
    if (!isKept || isExposed)
      Object.assign(
        answer.changes,
        attempt(() => macrosOf(key, after[key]), answer.problems),
      );
  }
  answer.changes = Object.fromEntries(
    Object.entries(answer.changes).filter(([macro, value]) => value !== (stored[macro] ?? '')),
  );
  if (before.test) answer.notices.push(...signsOfDamage(storedText('test', stored)));

  const known = problemsOf(before);
  answer.problems.push(...problemsOf(after).filter((problem) => !known.includes(problem)));
  const held = isCopy ? [] : grantsOf(before).map((grant) => JSON.stringify(grant));
  answer.grants = grantsOf(after).filter((grant) => !held.includes(JSON.stringify(grant)));
  return answer;
}

function attempt<T>(action: () => T, complaints: string[]): T | undefined {
  try {
    return action();
  } catch (thrown) {
    if (!(thrown instanceof Fault)) throw thrown;
    complaints.push(explain(thrown));
    return undefined;
  }
}

function storedText(key: FieldKey, stored: Values): string {
  const first = stored[fieldFor(key).macro] ?? '';
  const rest = key === 'test' && isPacked(first) ? TEST_PARTS.map((macro) => stored[macro] ?? '') : [];
  return [first, ...rest].join('').replace(/\r\n?/g, '\n');
}

function open(key: FieldKey, text: string, stored: Values): string {
  const what = `The stored value of ${fieldFor(key).name}`;
  const isEncrypted = key === 'ssh_password' && stored[SETTINGS.ssh_password_encrypt.macro] === '1';
  return key in MASKINGS && (isEncrypted || sealedWith(text)) ? openPassword(text, what) : unpack(text, what);
}

function macrosOf(key: FieldKey, text: string): Values {
  const { macro, name, type } = fieldFor(key);
  const tooLong = (limit: string, remedy: string): Fault =>
    new Fault('task', `${name} has ${Math.ceil(Buffer.byteLength(text) / 1024)} KB, and the limit is ${limit}.`, {
      remedy,
    });
  if (key === 'test') {
    if (Buffer.byteLength(text) > MAX_TEST_BYTES) throw tooLong(`${MAX_TEST_BYTES / 1024} KB`, 'Keep it in git.');
    const parts = pack(text);
    return Object.fromEntries([macro, ...TEST_PARTS].map((part, index) => [part, parts[index] ?? '']));
  }
  // The server looks a select's value up, so it has to stay as it is.
  if (type === 'select') return { [macro]: text };
  const hasSecret = key === 'proxy' ? MASKINGS.proxy?.hide(text) !== text : key in MASKINGS && text !== '';
  const parts = hasSecret ? [sealForConsole(text)] : pack(text);
  const value = parts.join('');
  if (parts.length > 1 || value.length > MAX_STORED_BYTES - 1000) throw tooLong('46 KB', 'Shorten it.');
  return { [macro]: value };
}

/** What a run would refuse, as far as the values alone show it. */
function problemsOf({ test, ...texts }: Texts): string[] {
  const { settings, problems } = readSettings(Object.entries(texts));
  for (const key of ['variables', 'secrets'] as const) assignments(settings[key], key, problems);
  if (!test.trim() && !settings.project) problems.push('The task has neither a test nor a project.');
  return [...problems, ...readNetwork(settings).problems, ...readLocations(settings).problems].map(withLabels);
}

function grantsOf(texts: Texts): Grant[] {
  const keyFiles = [...texts.locations.matchAll(/\skey=(\S+)/gi)].map(([, file]) => file as string);
  const grants = FIELDS.flatMap(({ key, name, select_data }): Grant[] => {
    const value = texts[key as FieldKey];
    if (select_data === 'credentials.custom') return [{ kind: 'credential', name, value }];
    if (select_data === 'alert_templates') return [{ kind: 'template', name, value }];
    const files = key === 'locations' ? keyFiles : FILE_SETTINGS.includes(key as SettingKey) ? [value.trim()] : [];
    return files.map((file) => ({ kind: 'file', name, value: file }));
  });
  return grants.filter(({ value }) => value !== '');
}
