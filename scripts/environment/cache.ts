import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Outside the checkout, so that every clone shares it. It may be deleted whenever no private engine is running. */
export const CACHE: string = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pandora-playwright');

/** A short name for a recipe, which changes whenever one of its ingredients does. */
export function keyOf(...ingredients: string[]): string {
  return createHash('sha256').update(JSON.stringify(ingredients)).digest('hex').slice(0, 12);
}

/** The cache's folder `name`, which `fill` writes the first time. An interrupted `fill` starts over. */
export async function cachedFolder(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { recursive: true });
  await fill(partial);
  await rename(partial, folder);
  return folder;
}
