import { show } from './command.ts';
import { installTools, TEST_TOOLS } from './environment/system-tools.ts';
import { acquireEngine, type TestEngine } from './environment/test-engine.ts';

const skipped: string[] = [];

process.exitCode = ['lint', 'typecheck', 'build'].every((step) => show('npm', ['run', step])) && (await test()) ? 0 : 1;

if (skipped.length > 0) {
  const rule = '!'.repeat(80);
  console.error([rule, process.env.CI ? 'FAILED: CI may skip nothing.' : 'NOT EVERYTHING WAS TESTED.'].join('\n'));
  console.error([...skipped.map((what) => `Skipped ${what}`), rule].join('\n'));
  if (process.env.CI) process.exitCode = 1;
}

async function test(): Promise<boolean> {
  const missing = await installTools(TEST_TOOLS);
  if (missing.length > 0) skipped.push(`the tests that need ${missing.join(', ')}.`);

  const engine = await engineOrNone();
  if (!engine) return show('npx', ['vitest', 'run', '--project', 'unit']);
  process.env.DOCKER_HOST = engine.host;
  try {
    return show('npx', ['vitest', 'run']);
  } finally {
    await engine.release();
  }
}

async function engineOrNone(): Promise<TestEngine | undefined> {
  try {
    return await acquireEngine();
  } catch (error) {
    skipped.push(`all end-to-end tests, for want of a Docker engine with the test images: ${(error as Error).message}`);
    return undefined;
  }
}
