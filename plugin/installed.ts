/** This program as a part of the package that Pandora's console has installed. */
import { chmodSync, constants, copyFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PACKAGE_NAME } from './view/formats/addresses.ts';

const PROGRAMS = ['pandora_playwright', 'password_encrypter'];
const WRITABLE_BY_OTHERS = 0o022;

/** Undefined for a program that was installed some other way. */
function packageFolder(): string | undefined {
  const folders = [process.execPath, process.argv[1] ?? ''].map(dirname);
  return folders.find((folder) => basename(folder) === PACKAGE_NAME);
}

/** The upload leaves the programs writable by every local user, and the server runs them as root. */
export function protectPrograms(folder = packageFolder()): void {
  for (const path of folder ? PROGRAMS.map((name) => join(folder, name)) : []) {
    try {
      if (statSync(path).mode & WRITABLE_BY_OTHERS) chmodSync(path, 0o755);
    } catch {
      // Only root and the web user may, and the console does it for a server that is neither.
    }
  }
}

/** Puts the guard among the console's extensions, if this is the console's copy and the guard is not there yet. */
export function installGuard(folder = packageFolder()): void {
  if (!folder) return;
  try {
    const extension = join(folder, '../../../extensions/playwright_guard.php');
    copyFileSync(join(folder, 'view/guard-loader.php'), extension, constants.COPYFILE_EXCL);
  } catch {
    // It is there, or else the Transactions page tells an administrator why not.
  }
}
