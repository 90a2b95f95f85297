import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeHTML } from 'entities';
import { tempDir } from '../files.ts';
import type { Installation } from './installation.ts';

export interface ServerRun {
  exitCode: number;
  /** stdout and stderr together, which the server parses as one JSON value. */
  output: string;
}

const TASK_TIMEOUT_SECONDS = 60;

/** Runs a task as Pandora's Discovery server does. */
export function runTask(
  installation: Installation,
  saved: Record<string, string>,
  env: Record<string, string | undefined>,
): Promise<ServerRun> {
  const command = `/usr/bin/timeout ${TASK_TIMEOUT_SECONDS} ${prepareTask(installation, saved)} 2>&1`;
  return new Promise((resolve) => {
    const options = { env, cwd: tmpdir(), maxBuffer: 64 * 1024 * 1024 };
    execFile('/bin/sh', ['-c', command], options, (error, output) => {
      resolve({ exitCode: error ? Number(error.code ?? -1) : 0, output });
    }).stdin?.end();
  });
}

/** Writes a task's temporary files and returns its command. */
export function prepareTask({ ini, serverDir }: Installation, saved: Record<string, string>): string {
  const app = ini.discovery_extension_definition;
  const macros: Record<string, string> = {
    __taskMD5__: md5(randomUUID()),
    __taskInterval__: '0',
    __taskGroupID__: '0',
    __taskGroup__: 'All',
    __temp__: tmpdir(),
    ...saved,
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
