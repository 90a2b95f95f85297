import { messageOf } from '../runner/fault.ts';
import { show } from './command.ts';
import { installTools, TEST_TOOLS } from './environment/system-tools.ts';
import { acquireEngine } from './environment/test-engine.ts';

// dockerd runs itself three times for each container, and Go's collector takes a third of each start.
process.env.GOGC ??= '1000';

const skipped: string[] = [];
// On a new machine the images take minutes to build, so all that needs no engine runs meanwhile.
const engine = acquireEngine().catch((error) => {
  skipped.push(`all end-to-end tests, for want of a Docker engine with the test images: ${messageOf(error)}`);
});
const passed = await testAll().finally(async () => (await engine)?.release());
const incomplete = skipped.length > 0;

if (incomplete) {
  const rule = '!'.repeat(80);
  const verdict = process.env.CI ? 'FAILED: CI MAY SKIP NOTHING.' : 'NOT EVERYTHING WAS TESTED.';
  console.error([rule, verdict, ...skipped.map((what) => `Skipped ${what}`), rule].join('\n'));
}
process.exitCode = passed && !(incomplete && process.env.CI) ? 0 : 1;

async function testAll(): Promise<boolean> {
  const [built, unitsPassed] = await Promise.all([checkAndBuild(), testUnits()]);
  const host = (await engine)?.host;
  if (!built || !host) return built && unitsPassed;
  process.env.DOCKER_HOST = host;
  return (await vitest('e2e')) && unitsPassed;
}

async function checkAndBuild(): Promise<boolean> {
  for (const step of ['lint', 'typecheck', 'build']) {
    if ((await show('npm', ['run', step])) !== 0) return false;
  }
  return true;
}

async function testUnits(): Promise<boolean> {
  const missing = await installTools(TEST_TOOLS);
  if (missing.length > 0) skipped.push(`the tests that need ${missing.join(', ')}.`);
  if (!missing.includes('phpcs') && (await show('npm', ['run', 'lint:php'])) !== 0) return false;
  return vitest('unit');
}

async function vitest(project: string): Promise<boolean> {
  return (await show('npx', ['vitest', 'run', '--project', project])) === 0;
}
