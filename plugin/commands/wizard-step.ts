import { readFile } from 'node:fs/promises';
import { EXIT, type ExitCode } from '../exit-code.ts';
import { installGuard } from '../installed.ts';
import { print } from '../print.ts';
import { readLocations } from '../task/locations.ts';
import { unpack } from '../task/packed.ts';
import { readSettings } from '../task/read-settings.ts';
import type { Field } from '../view/formats/task-form.ts';
import { fieldFor, keepSwitch } from '../wizard/field.ts';
import { type FieldKey, LOCATION_SSH_FIELDS, SSH_FIELDS } from '../wizard/steps.ts';
import { commandLine, parse, VALUE } from './command-line.ts';

/** The console runs this to draw fields that depend on saved ones. On its own it can only hide one behind a checkbox. */
export async function run(argv: readonly string[]): Promise<ExitCode> {
  const usage = `$0 wizard-step --worker-mode-file FILE | --keep-warm-file FILE

Prints the wizard's SSH fields, or its switch for a kept container, for Pandora's console.`;
  const args = parse(
    commandLine(usage)
      .options({
        'worker-mode-file': { ...VALUE, describe: 'A file that holds the saved worker mode' },
        'locations-file': { ...VALUE, describe: 'A file that holds the saved locations' },
        'keep-warm-file': { ...VALUE, describe: 'A file that holds the saved keep_warm' },
        'reuse-browser-file': { ...VALUE, describe: 'A file that holds the saved reuse_browser' },
      })
      .check(
        (given) => Boolean(given.workerModeFile ?? given.keepWarmFile) || 'Missing required argument: worker-mode-file',
      ),
    argv,
  );
  installGuard();
  const fields = args.workerModeFile
    ? (await sshFields(args.workerModeFile, args.locationsFile)).map(fieldFor)
    : await keepFields(args.keepWarmFile, args.reuseBrowserFile);
  // For no fields the console wants no output: an empty list can cost the page its form.
  if (fields.length > 0) print(JSON.stringify(fields));
  return EXIT.ok;
}

/** The console shows no error from here, so what cannot be read offers the fields rather than lock them away. */
async function sshFields(modeFile: string, locationsFile?: string): Promise<readonly FieldKey[]> {
  const locations = unpack(await saved(locationsFile), 'Locations');
  const { lines, problems } = readLocations(readSettings([['locations', locations]]).settings);
  if (problems.length > 0 || lines.some(({ ssh }) => ssh)) return LOCATION_SSH_FIELDS;
  const mode = await saved(modeFile, 'remote');
  return lines.length === 0 && mode.trim().toLowerCase() === 'remote' ? SSH_FIELDS : [];
}

async function keepFields(keepWarmFile?: string, reuseBrowserFile?: string): Promise<Field[]> {
  const written = { keep_warm: await saved(keepWarmFile), reuse_browser: await saved(reuseBrowserFile) };
  return keepSwitch(readSettings(Object.entries(written)).settings);
}

async function saved(file: string | undefined, fallback = ''): Promise<string> {
  return file ? readFile(file, 'utf8').catch(() => fallback) : fallback;
}
