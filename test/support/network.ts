import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { docker } from './engine.ts';

/** A Docker network for the current test. `flags` put a site on it under some host names. */
export async function createNetwork(): Promise<{ name: string; flags(...hosts: string[]): string[] }> {
  const name = `pandora-test-${randomUUID()}`;
  await docker('network', 'create', name);
  onTestFinished(async () => void (await docker('network', 'rm', name)));
  return { name, flags: (...hosts) => [`--network=${name}`, ...hosts.map((host) => `--network-alias=${host}`)] };
}
