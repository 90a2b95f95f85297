import { messageOf } from '../runner/fault.ts';
import { show } from './command.ts';
import { installTools, TEST_TOOLS } from './environment/system-tools.ts';
import { acquireEngine, type TestEngine } from './environment/test-engine.ts';

const skipped: string[] = [];
// A first set-up takes minutes and mostly one core, so the checks run beside it.
const [built, engine] = await Promise.all([checkAndBuild(), setUp()]);
const passed = built && (await test(engine));
await engine?.release();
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

async function setUp(): Promise<TestEngine | undefined> {
  const missing = await installTools(TEST_TOOLS);
  if (missing.length > 0) skipped.push(`the tests that need ${missing.join(', ')}.`);
  try {
    return await acquireEngine();
  } catch (error) {
    skipped.push(`all end-to-end tests, for want of a Docker engine with the test images: ${messageOf(error)}`);
    return undefined;
  }
}

async function test(engine: TestEngine | undefined): Promise<boolean> {
  if (engine) process.env.DOCKER_HOST = engine.host;
  return (await show('npx', ['vitest', 'run', ...(engine ? [] : ['--project', 'unit'])])) === 0;
}
