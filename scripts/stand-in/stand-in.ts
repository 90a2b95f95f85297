import { existsSync, readFileSync } from 'node:fs';
import { chmod, cp, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEBUG_FOLDER } from '../../plugin/task/roots.ts';
import { PACKAGE_NAME, VIEW_ADDRESS } from '../../plugin/view/formats/addresses.ts';
import { viewFiles } from '../build/view.ts';
import { succeeds } from '../command.ts';
import { closedPort } from '../environment/port.ts';
import { requireTools, VIEW_TOOLS } from '../environment/system-tools.ts';
import { writeFiles } from '../files.ts';
import { currentDefinition } from '../package/manifest.ts';
import { BUNDLE, ROOT } from '../project.ts';
import { startDaemon } from './daemon.ts';
import { type Delivery, dataServer } from './data-server.ts';
import { type Sql, startDatabase } from './database.ts';

/** As much of Pandora as the Transactions page needs, on real PHP and MariaDB, with the page installed. */
export interface StandIn extends AsyncDisposable {
  /** The console's address, on loopback. */
  url: string;
  /** Where the console's files are, and within them the package's. */
  folder: string;
  packageFolder: string;
  debugRoot: string;
  sql: Sql;
  store(deliveries: readonly Delivery[]): Promise<void>;
  /** The address that logs in, with no password, and shows the page. schema.sql names the users. */
  loginUrl(user: string, theme?: 'light' | 'dark'): string;
  /** As an upload does, first or again. */
  install(): Promise<void>;
  /** Every warning, notice and error so far. */
  phpLog(): string;
}

/** `php` is the command that starts PHP. */
export async function startStandIn(php: readonly string[] = ['php']): Promise<StandIn> {
  await requireTools(VIEW_TOOLS);
  const root = await mkdtemp(join(tmpdir(), 'pandora-stand-in-'));
  const [folder, debugRoot, log] = [join(root, 'console'), join(root, 'spool', DEBUG_FOLDER), join(root, 'php.log')];
  const packageFolder = join(folder, 'attachment', 'discovery', PACKAGE_NAME);
  const install = async (): Promise<void> => {
    await rm(packageFolder, { recursive: true, force: true });
    writeFiles(packageFolder, {
      ...(await viewFiles()),
      'discovery_definition.ini': currentDefinition(),
      pandora_playwright: `#!/bin/sh\nexec '${process.execPath}' '${BUNDLE}' "$@"\n`,
    });
    await chmod(join(packageFolder, 'pandora_playwright'), 0o777);
  };
  await cp(join(ROOT, 'scripts', 'stand-in', 'console'), folder, { recursive: true });
  for (const made of [join(folder, 'extensions'), join(folder, 'godmode/wizards'), debugRoot])
    await mkdir(made, { recursive: true });
  await install();

  const database = await startDatabase(join(root, 'database'));
  const host = `127.0.0.1:${await closedPort()}`;
  const url = `http://${host}/`;
  const settings = ['error_reporting=-1', 'log_errors=1', `error_log=${log}`, `session.save_path=${root}`];
  const stopPhp = await startDaemon([...php, ...settings.map((line) => `-d${line}`), '-S', host, '-t', folder], () =>
    succeeds(fetch(url)),
  );
  return {
    url,
    folder,
    packageFolder,
    debugRoot,
    install,
    sql: database.sql,
    store: dataServer(database.sql),
    loginUrl: (user, theme) => `${url}${VIEW_ADDRESS}&login=${user}${theme === 'dark' ? '&dark' : ''}`,
    phpLog: () => (existsSync(log) ? readFileSync(log, 'utf8') : ''),
    [Symbol.asyncDispose]: async () => {
      await Promise.all([stopPhp(), database.stop()]);
      await rm(root, { recursive: true, force: true });
    },
  };
}
