import { existsSync } from 'node:fs';
import type { TestProject } from 'vitest/node';
import { buildBundle } from '../../scripts/build/bundle.ts';
import { dockerAt } from '../../scripts/environment/docker.ts';
import { CONTRACT_IMAGE } from '../../scripts/environment/images.ts';
import { launchShop } from '../../scripts/environment/site.ts';
import { acquireEngine } from '../../scripts/environment/test-engine.ts';
import { BINARY } from '../../scripts/project.ts';

declare module 'vitest' {
  interface ProvidedContext {
    shopUrl: string;
  }
}

/** Gives the end-to-end tests a program, an engine with the test images, and the demo shop. */
export default async function setUp(project: TestProject): Promise<() => Promise<void>> {
  if (process.env.TEST_BUNDLE) await buildBundle();
  else if (!existsSync(BINARY)) throw new Error('Run npm run build first, or set TEST_BUNDLE=1 to test the bundle.');

  const engine = await acquireEngine();
  process.env.DOCKER_HOST = engine.host;
  const shop = await launchShop(dockerAt(engine.host), CONTRACT_IMAGE);
  project.provide('shopUrl', shop.url);
  return () => shop.stop().finally(engine.release);
}
