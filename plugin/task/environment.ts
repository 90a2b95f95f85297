import { sumOf } from '../../docker/common/lists.ts';
import { passwordsIn } from '../../docker/protocol/redactor/logins.ts';
import { cut } from '../../docker/protocol/redactor/redactor.ts';
import { explain, Fault } from '../../runner/fault.ts';
import { readCredential } from './credential.ts';
import { readText } from './read-text.ts';
import { insideRoot } from './roots.ts';
import type { SettingKey, Settings } from './settings.ts';

/** What a test finds in `process.env`, and which of the values must never be shown. */
export interface Environment {
  env: Record<string, string>;
  secrets: string[];
  problems: string[];
}

const ASSIGNMENT = /^(?:export\s+)?([A-Za-z_][A-Za-z0-9_]*)\s*=(.*)$/s;

const MAX_SECRETS_FILE_MB = 1;

/** Linux allows 2 MB in all, of which the image's own variables and a browser's arguments need a part. */
const MAX_ENVIRONMENT_BYTES = 1536 * 1024;
const MAX_VARIABLE_BYTES = 128 * 1024;
const POINTER_BYTES = 8;

export async function readEnvironment(settings: Settings, keysRoot: string): Promise<Environment> {
  const problems: string[] = [];
  const variables = assignments(settings.variables, 'variables', problems);
  const secrets = assignments(settings.secrets, 'secrets', problems);
  if (settings.secrets_file) {
    try {
      const path = insideRoot(keysRoot, settings.secrets_file, 'secrets_file');
      const mistakes: string[] = [];
      const filed = assignments(
        await readText(path, 'The secrets file', MAX_SECRETS_FILE_MB),
        'secrets_file',
        mistakes,
      );
      // The keys folder holds private keys too, and no part of one may reach a test.
      if (mistakes[0]) problems.push(mistakes[0]);
      else secrets.push(...filed);
    } catch (thrown) {
      problems.push(explain(Fault.from(thrown)));
    }
  }
  if (settings.credential) {
    try {
      const { user, password } = readCredential(settings.credential, 'credential');
      variables.push(['TEST_USER', user]);
      secrets.push(['TEST_PASSWORD', password]);
    } catch (thrown) {
      problems.push(explain(Fault.from(thrown)));
    }
  }
  const env = Object.fromEntries([...variables, ...secrets]);
  const masked = [...secrets.map(([, value]) => value), ...variables.flatMap(([, value]) => passwordsIn(value))];
  return { env, secrets: masked, problems: [...problems, ...sizeProblems(env)] };
}

/** Why no program could be started with `env`. */
export function sizeProblems(env: Record<string, string>): string[] {
  const sizes = Object.entries(env)
    .map(([name, value]) => ({ name: cut(name, 100), bytes: Buffer.byteLength(`${name}=${value}\0`) }))
    .sort((a, b) => b.bytes - a.bytes);
  const kb = (bytes: number): string => `${Math.ceil(bytes / 1024)} KB`;
  const tooLong = sizes.filter(({ bytes }) => bytes > MAX_VARIABLE_BYTES);
  if (tooLong.length > 0) {
    const limit = `Linux allows one ${kb(MAX_VARIABLE_BYTES)}: put the value in a file of the project`;
    return tooLong.map(({ name, bytes }) => `The variable ${name} takes ${kb(bytes)}, and ${limit}.`);
  }
  const totalBytes = sumOf(sizes, ({ bytes }) => bytes + POINTER_BYTES);
  if (totalBytes <= MAX_ENVIRONMENT_BYTES) return [];
  const largest = sizes.slice(0, 3).map(({ name }) => name);
  return [
    `The variables and secrets take ${kb(totalBytes)} together, and the limit is ${kb(MAX_ENVIRONMENT_BYTES)}. The largest are ${largest.join(', ')}.`,
  ];
}

/**
 * Reads `NAME=value` lines. Unlike in a .env file, `#`, `$` and `\` in a value are what they are: passwords hold them.
 * Spaces around a value go, unless it is in quotes.
 */
export function assignments(text: string, key: SettingKey, problems: string[]): [name: string, value: string][] {
  return text.split(/\r\n?|\n/).flatMap((raw, index): [string, string][] => {
    const line = raw.trim();
    if (line === '' || line.startsWith('#')) return [];
    const [, name, value = ''] = ASSIGNMENT.exec(line) ?? [];
    if (name && !value.includes('\0')) return [[name, value.trim().replace(/^(["'])(.*)\1$/s, '$2')]];
    problems.push(`${key}, line ${index + 1}, must be NAME=value, with only letters, digits and _ in the name.`);
    return [];
  });
}
