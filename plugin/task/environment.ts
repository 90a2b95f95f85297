import { explain, Fault } from '../../runner/fault.ts';
import { readCredential } from './credential.ts';
import type { SettingKey, Settings } from './settings.ts';

/** What a test finds in `process.env`, and which of the values must never be shown. */
export interface Environment {
  env: Record<string, string>;
  secrets: string[];
  problems: string[];
}

const ASSIGNMENT = /^(?:export\s+)?([A-Za-z_][A-Za-z0-9_]*)\s*=(.*)$/s;

export function readEnvironment(settings: Settings): Environment {
  const problems: string[] = [];
  const variables = assignments(settings.variables, 'variables', problems);
  const secrets = assignments(settings.secrets, 'secrets', problems);
  if (settings.credential) {
    try {
      const { user, password } = readCredential(settings.credential, 'credential');
      variables.push(['TEST_USER', user]);
      secrets.push(['TEST_PASSWORD', password]);
    } catch (thrown) {
      problems.push(explain(Fault.from(thrown)));
    }
  }
  return { env: Object.fromEntries([...variables, ...secrets]), secrets: secrets.map(([, value]) => value), problems };
}

/**
 * Reads `NAME=value` lines. Unlike in a .env file, `#`, `$` and `\` in a value are what they are: passwords hold them.
 * Spaces around a value go, unless it is in quotes.
 */
function assignments(text: string, key: SettingKey, problems: string[]): [name: string, value: string][] {
  return text.split(/\r\n?|\n/).flatMap((raw, index): [string, string][] => {
    const line = raw.trim();
    if (line === '' || line.startsWith('#')) return [];
    const [, name, value = ''] = ASSIGNMENT.exec(line) ?? [];
    if (name && !value.includes('\0')) return [[name, value.trim().replace(/^(["'])(.*)\1$/s, '$2')]];
    problems.push(`${key}, line ${index + 1}, must be NAME=value, with only letters, digits and _ in the name.`);
    return [];
  });
}
