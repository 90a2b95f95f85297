import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeHTML } from 'entities';
import { waitFor } from '../../../scripts/environment/wait.ts';
import { type Run, runBinary } from '../binary.ts';
import { type Discovery, readDiscovery } from '../discovery.ts';
import { tempDir } from '../files.ts';
import type { Installation } from './installation.ts';

const TASK_TIMEOUT_SECONDS = 150;

/** Runs a task's saved macros as Pandora's Discovery server does: any stray text on stderr spoils the JSON. */
export async function runTask(installation: Installation, saved: Record<string, string>): Promise<Run & Discovery> {
  const command = `/usr/bin/timeout ${TASK_TIMEOUT_SECONDS} ${prepareTask(installation, saved)} 2>&1`;
  const stateDir = tempDir();
  const run = await runBinary([], {
    program: ['/bin/sh', '-c', command],
    env: { PANDORA_PLAYWRIGHT_STATE_DIR: stateDir },
  });
  await backgroundRunsEnded(stateDir);
  return { ...run, ...readDiscovery(run) };
}

/** A run that was handed over goes on after its command has ended. It is known by the state folder in its environment. */
export async function backgroundRunsEnded(stateDir: string): Promise<void> {
  const usesIt = (pid: string) =>
    readFile(`/proc/${pid}/environ`, 'latin1').then(
      (text) => text.includes(stateDir),
      () => false,
    );
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name)))
    await waitFor('the run to end', async () => !(await usesIt(pid)), 240_000);
}

/** Writes a task's temporary files and returns its command. */
function prepareTask({ ini, serverDir, incomingDir }: Installation, saved: Record<string, string>): string {
  const app = ini.discovery_extension_definition;
  const macros: Record<string, string> = {
    __taskMD5__: md5(randomUUID()),
    __taskInterval__: '0',
    __taskGroupID__: '0',
    __taskGroup__: 'All',
    __incomingDir__: incomingDir,
    __temp__: tmpdir(),
    ...saved,
    // No test may ask a registry for the default image.
    _pullImage_: '0',
    ...ini.tempfile_confs.file,
  };
  for (const [macro, file] of Object.entries(app.execution_file)) macros[macro] = join(serverDir, file);

  const dir = tempDir();
  for (const [macro, template] of Object.entries(ini.tempfile_confs.file)) {
    const text = substitute(template, macros);
    macros[macro] = join(dir, `${md5(macro)}.macro`);
    writeFileSync(macros[macro], text, /[\u0100-\uffff]/.test(text) ? 'utf8' : 'latin1');
  }
  return substitute(app.exec.join('\n'), macros);
}

/** One pass of raw text, inside words too. A name in another case vanishes, and entities are decoded once more. */
function substitute(template: string, macros: Record<string, string>): string {
  return template.replace(new RegExp(Object.keys(macros).join('|'), 'gi'), (name) => decodeHTML(macros[name] ?? ''));
}

function md5(text: string): string {
  return createHash('md5').update(text).digest('hex');
}
