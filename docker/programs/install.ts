/** `node install.cjs DIR`: installs a project's dependencies in DIR. It needs no runner, and its exit code is its result. */
import { resolve } from 'node:path';
import { runInstall } from '../install/run-install.ts';

runInstall(resolve(process.argv[2] ?? '.')).then((installed) => process.exit(installed ? 0 : 1));
