import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Network } from '../../docker/protocol/job-spec.ts';
import { explain, Fault, messageOf } from '../../runner/fault.ts';
import { looksRemote } from '../../runner/source/git/remote.ts';
import { localSource, type Source } from '../../runner/source/source.ts';
import { UsageError } from '../exit-code.ts';
import { isWizardTask } from '../report/identity.ts';
import { normalHours } from '../view/formats/active-hours.ts';
import { readEnvironment } from './environment.ts';
import { readLocations } from './locations.ts';
import { readNetwork } from './network.ts';
import { signsOfDamage, unpack } from './packed.ts';
import { readSettings } from './read-settings.ts';
import { readText, unfenced } from './read-text.ts';
import { insideRoot, type Roots } from './roots.ts';
import { SETTINGS, type Settings } from './settings.ts';
import { parseTaskJson, type WrittenEntry } from './task-json.ts';

export interface Task {
  name: string;
  settings: Settings;
  /** Absent when it was not asked for, or could not be read. */
  source?: Source;
  env: Record<string, string>;
  network: Network;
  /** Its active hours, as `normalHours` returns them. Absent if it runs at all hours. */
  hours?: string;
  /** The values to mask. */
  secrets: string[];
  roots: Roots;
  warnings: string[];
  /** Signs that Pandora has changed the pasted test. */
  damage?: string[];
  /** Its settings come from the console's forms, which know them by their labels. */
  fromConsole?: boolean;
  /** Why the task cannot run. The rest is still filled in as far as it could be read, so that its agents can be told. */
  fault?: Fault;
}

export interface TaskFiles {
  name: string;
  /** The task JSON. Without one every setting has its default. */
  conf?: string;
  /** A test file or a project folder. */
  test?: string;
  /** `KEY=FILE`, as given to `--field`. */
  fields: readonly string[];
  /** Settings from flags, which win over the files. */
  flags?: readonly WrittenEntry[];
  roots: Roots;
}

const MAX_CONF_MB = 1;
const MAX_TEST_MB = 5;

/** Reads a task, and gathers everything that is wrong with it into one fault. */
export async function readTask(files: TaskFiles): Promise<Task> {
  const problems: string[] = [];
  const attempt = async <T>(read: () => Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      problems.push(explain(thrown));
      return undefined;
    }
  };

  const { conf } = files;
  const confText = conf && (await attempt(() => readText(conf, 'The task JSON', MAX_CONF_MB)));
  const json = parseTaskJson(unfenced(confText ?? '{}'));
  const fields: WrittenEntry[] = [];
  for (const field of files.fields)
    fields.push((await attempt(() => readField(field))) ?? [field.split('=')[0] ?? '', null]);
  const { settings: stored, ...read } = readSettings(json.entries, fields, files.flags ?? []);
  const settings = {
    ...stored,
    secrets: (await attempt(() => unsealed(stored, 'secrets'))) ?? '',
    proxy: (await attempt(() => unsealed(stored, 'proxy'))) ?? '',
  };
  const { env, secrets, ...environment } = await readEnvironment(settings, files.roots.keys);
  const { network, ...reach } = readNetwork(settings);
  // What follows a syntax error is a guess, good enough to name agents but not to complain about.
  problems.push(
    ...(json.problem
      ? [json.problem]
      : [...read.problems, ...environment.problems, ...reach.problems, ...readLocations(settings).problems]),
  );
  const hours = json.problem ? undefined : await attempt(async () => readHours(settings.active_hours));
  const fromGit = files.test !== undefined && looksRemote(settings.project);
  const git = fromGit ? await attempt(() => readGitSource(files, settings, network)) : undefined;
  // A task that is wrong, maybe in its proxy, goes to no host.
  const local = fromGit ? undefined : await attempt(() => readSource(files, settings));
  const source = local?.source ?? (problems.length > 0 ? undefined : git?.source);

  const remedy = 'Mend the task and run it again.';
  const fromConsole = isWizardTask(files.name) && files.fields.length > 0;
  const fault = problems.length > 0 ? new Fault('task', problems.join('\n'), { remedy }) : undefined;
  return {
    name: files.name,
    settings,
    source,
    env,
    network,
    hours,
    secrets: [...secrets, ...reach.secrets, ...(git?.secrets ?? [])],
    roots: files.roots,
    warnings: json.problem ? [] : read.warnings,
    damage: fromConsole ? local?.damage : undefined,
    fromConsole,
    fault,
  };
}

/** A line without a zone is in this machine's. */
function readHours(typed: string): string | undefined {
  try {
    return (typed.trim() && normalHours(typed, Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC')) || undefined;
  } catch (thrown) {
    throw new Fault('task', messageOf(thrown), { remedy: `Mend ${SETTINGS.active_hours.label} (active_hours).` });
  }
}

async function readField(field: string): Promise<WrittenEntry> {
  const [, key, path] = /^([^=]+)=(.+)$/s.exec(field) ?? [];
  if (!key || !path) throw new UsageError('--field takes KEY=FILE.');
  const stored = (await readText(path, `The file for ${key}`, MAX_CONF_MB)).replace(/\n$/, '');
  return [key, unpack(stored, `The value of ${key}`)];
}

async function unsealed(settings: Settings, key: 'secrets' | 'proxy'): Promise<string> {
  if (!settings[key].startsWith('pw1.')) return settings[key];
  return (await import('./password.ts')).openPassword(settings[key], `The stored value of ${SETTINGS[key].label}`);
}

async function readGitSource(
  { name, roots }: TaskFiles,
  settings: Settings,
  network: Network,
): Promise<{ source: Source; secrets: string[] }> {
  const [{ readRepository }, { gitSource }] = await Promise.all([import('./repository.ts'), import('./git-source.ts')]);
  const repository = await readRepository(settings, roots.keys);
  return { source: gitSource(name, repository, network), secrets: repository.password ? [repository.password] : [] };
}

async function readSource(
  { test, roots }: TaskFiles,
  { project, project_path }: Settings,
): Promise<{ source: Source; damage?: string[] } | undefined> {
  if (test === undefined) return undefined;
  const path = project ? insideRoot(roots.projects, join(project, project_path), 'project') : test;
  if ((await stat(path).catch(() => undefined))?.isDirectory())
    return { source: localSource({ kind: 'project', dir: path, boundary: project ? roots.projects : undefined }) };
  if (project)
    throw new Fault('task', `project names ${path}, which is not a folder.`, { remedy: 'Put the project there.' });

  // Pandora leaves the names of the test's further parts if the task lacks those macros.
  const stored = (await readText(path, 'The test file', MAX_TEST_MB)).replace(/(?:_testPart\d_){1,9}$/, '');
  // Editors of the DOS family end a file with Ctrl-Z.
  const text = unfenced(unpack(stored, 'The test').replace(/\cZ\s*$/, ''));
  if (/^\s*(?:_[A-Za-z0-9]+_\s*)?$/.test(text)) {
    throw new Fault('task', 'The test is missing: its file is empty.', {
      remedy: 'Paste a Playwright test into the Test setup step of the wizard, and save that step.',
    });
  }
  return { source: localSource({ kind: 'file', text }), damage: signsOfDamage(stored) };
}
