/** A run as files for people: in the debug folder, or where `test` is told to put it. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOrMessage, Fault } from '../../../runner/fault.ts';
import type { ShownRun } from '../../report/shown-run.ts';
import { claim, type Draft } from './draft.ts';
import { manifestJson, REPORT_FILE } from './manifest.ts';
import { markdownReport } from './markdown.ts';
import { htmlPage, PAGE_FILE } from './page.tsx';

/** What an exported run has beside its tests' files. */
export function writeReports(draft: Draft, shown: ShownRun): void {
  draft.write(REPORT_FILE, markdownReport(shown));
  draft.write(PAGE_FILE, htmlPage(shown, { links: true }));
  draft.write('manifest.json', manifestJson(shown));
}

/** Makes or takes over the folder that `test --output` names, and returns its absolute path. */
export function claimOutput(folder: string): string {
  const path = resolve(folder);
  const remedy = 'Give --output a folder that is empty or does not exist yet.';
  try {
    mkdirSync(path, { recursive: true });
    if (claim(path)) return path;
  } catch (cause) {
    throw new Fault('task', `${path} cannot be written (${codeOrMessage(cause)}).`, { remedy, cause });
  }
  throw new Fault('task', `${path} holds files that are not ours, and each run would empty it.`, { remedy });
}

/** Writes the run's page to an `.html` file, or as `index.html` into a folder, and returns its absolute path. */
export function writePage(shown: ShownRun, target: string): string {
  const path = resolve(/\.html?$/i.test(target) ? target : join(target, PAGE_FILE));
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, htmlPage(shown, { links: false }));
    return path;
  } catch (cause) {
    throw new Fault('task', `${path} cannot be written (${codeOrMessage(cause)}).`, {
      remedy: 'Give --report another path.',
      cause,
    });
  }
}
