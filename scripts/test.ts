import { messageOf } from '../runner/fault.ts';
import { show } from './command.ts';
import { installTools, TEST_TOOLS } from './environment/system-tools.ts';
import { acquireEngine } from './environment/test-engine.ts';

const skipped: string[] = [];
const passed = (await checkAndBuild()) && (await test());
const incomplete = skipped.length > 0;

if (incomplete) {
  const rule = '!'.repeat(80);
  const verdict = process.env.CI ? 'FAILED: CI MAY SKIP NOTHING.' : 'NOT EVERYTHING WAS TESTED.';
  console.error([rule, verdict, ...skipped.map((what) => `Skipped ${what}`), rule].join('\n'));
}
process.exitCode = passed && !(incomplete && process.env.CI) ? 0 : 1;

async function checkAndBuild(): Promise<boolean> {
  for (const step of ['lint', 'typecheck', 'build']) {
    if ((await show('npm', ['run', step])) !== 0) return false;
  }
  return true;
}

async function test(): Promise<boolean> {
  const missing = await installTools(TEST_TOOLS);
  if (missing.length > 0) skipped.push(`the tests that need ${missing.join(', ')}.`);

  const engine = await acquireEngine().catch((error) => {
    skipped.push(`all end-to-end tests, for want of a Docker engine with the test images: ${messageOf(error)}`);
  });
  if (engine) process.env.DOCKER_HOST = engine.host;
  const projects = engine ? [] : ['--project', 'unit'];
  try {
    return (await show('npx', ['vitest', 'run', ...projects])) === 0;
  } finally {
    await engine?.release();
  }
}
