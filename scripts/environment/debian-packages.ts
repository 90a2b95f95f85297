import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { capture } from '../command.ts';
import { ROOT } from '../project.ts';
import { cachedFolder, keyOf } from './cache.ts';

const RECIPE = join(ROOT, 'scripts/environment/recipes/download-debs.sh');

export interface Download {
  packages: string[];
  /** By default the release of the test images. */
  suite?: string;
  /** A dpkg status file. With it, the dependencies that it lacks are downloaded too. */
  status?: string;
}

/** Fills the folder `into` with .deb files. The machine's own packages and lists are left alone. */
export async function downloadPackages(
  into: string,
  { packages, suite = 'bookworm', status = '' }: Download,
): Promise<void> {
  await mkdir(into, { recursive: true });
  await capture('sh', [RECIPE, into, suite, status, ...packages]);
}

/** The root of the packages' files. They are unpacked and not installed, which would start their services. */
export function unpackedPackages(packages: string[], suite?: string, status?: string): Promise<string> {
  return cachedFolder(`unpacked-${keyOf(...packages, suite ?? '')}`, async (folder) => {
    const debs = join(folder, 'debs');
    await downloadPackages(debs, { packages, suite, status });
    await capture('sh', ['-euc', 'for deb in "$1"/*.deb; do dpkg-deb --extract "$deb" "$2"; done', 'sh', debs, folder]);
    await rm(debs, { recursive: true });
  });
}
