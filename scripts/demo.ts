import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import conf from '../examples/conf.json' with { type: 'json' };
import { buildBundle } from './build/bundle.ts';
import { show } from './command.ts';
import { dockerStage, hostStage, type Stage } from './demo/stage.ts';
import { BUNDLE } from './project.ts';

const EXAMPLES = [
  { file: 'examples/checkout.spec.ts', outcome: 'pass', exitCode: 0 },
  { file: 'examples/sold-out.spec.ts', outcome: 'fail', exitCode: 1 },
];

const { values: flags } = parseArgs({ options: { 'no-container': { type: 'boolean' } } });

await buildBundle();
const stage = (flags['no-container'] ? undefined : await dockerStage()) ?? (await hostStage());
const scratch = await mkdtemp(join(tmpdir(), 'pandora-demo-'));
// Ctrl-C reaches the running example, and this process stays to close the shop.
process.on('SIGINT', () => {});
try {
  process.exitCode = (await runExamples(stage, join(scratch, 'conf.json'))) ? 0 : 1;
} finally {
  await stage.close();
  await rm(scratch, { recursive: true });
}

async function runExamples({ description, shopUrl, settings, flags }: Stage, confPath: string): Promise<boolean> {
  await writeFile(confPath, JSON.stringify({ ...conf, ...settings, variables: `SHOP_URL=${shopUrl}` }));
  console.log(`The demo shop is at ${shopUrl}. The examples run ${description}.`);
  for (const { file, outcome, exitCode } of EXAMPLES) {
    const args = ['test', file, '-c', confPath, ...flags];
    console.log(`\nThis one should ${outcome}:\n$ pandora_playwright ${args.join(' ')}\n`);
    if ((await show(process.execPath, [BUNDLE, ...args])) !== exitCode) {
      console.error(`\n${file} did not ${outcome} as it should.`);
      return false;
    }
  }
  console.log('\nOne example passed and one failed, as intended.');
  return true;
}
