import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unpackedPackages } from './debian-packages.ts';

/**
 * The command that starts Debian 13's PHP 8.4, with its own loader and libraries, since the machine's may be too old for
 * it. conda-forge's PHP has no mysqli.
 */
export async function newerPhp(): Promise<string[]> {
  const root = await unpackedPackages(['php8.4-cli', 'php8.4-mysql'], 'trixie', '/dev/null');
  const architecture = readdirSync(join(root, 'usr/lib')).find((name) => name.endsWith('-linux-gnu')) ?? '';
  const [libraries, modules] = [join(root, 'usr/lib', architecture), join(root, 'usr/lib/php')];
  const loader = readdirSync(libraries).find((name) => name.startsWith('ld-linux')) ?? '';
  const extensions = readdirSync(modules).find((name) => existsSync(join(modules, name, 'mysqli.so'))) ?? '';
  return [
    ...[join(libraries, loader), '--library-path', libraries, join(root, 'usr/bin/php8.4'), '-n'],
    ...[`-dextension_dir=${join(modules, extensions)}`, '-dextension=mysqlnd', '-dextension=mysqli'],
  ];
}
