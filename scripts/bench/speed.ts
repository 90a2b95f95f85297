/** One transaction: the five-command pipeline against ours, interleaved. */
import { randomUUID } from 'node:crypto';
import { CONTRACT_IMAGE, FULL_IMAGE } from '../environment/images.ts';
import { launchSshd } from '../environment/sshd.ts';
import { median, quiet, type Sample, sample } from './meter.ts';
import { printTable, type Rig, transaction } from './rig.ts';

interface Contender {
  name: string;
  /** The pipeline on the same image. */
  baseline?: Contender;
  /** Resolves to the time of the test itself, in seconds. */
  run(): Promise<number>;
  samples: (Sample & { testSeconds: number })[];
}

export async function speed(rig: Rig, rounds: number): Promise<void> {
  const spec = rig.file(transaction(rig));
  const sshd = await launchSshd(rig.file());
  const task = `bench-${randomUUID()}`;
  const pipeline = (name: string, image: string): Contender => ({
    name,
    run: () => runPipeline(rig, image, spec),
    samples: [],
  });
  const ours = (name: string, baseline: Contender, settings: object): Contender => ({
    name,
    baseline,
    run: async () => Number((await rig.monitor(spec, settings, { task: `${task} ${name}` })).values['Global time']),
    samples: [],
  });
  const [onContract, onFull] = [
    pipeline('Pipeline, contract image', CONTRACT_IMAGE),
    pipeline('Pipeline, our image', FULL_IMAGE),
  ];
  const contenders = [
    onContract,
    ours('Fresh, contract image', onContract, { docker_image: CONTRACT_IMAGE }),
    onFull,
    ours('Fresh, our image', onFull, {}),
    ours('Fresh, over SSH', onFull, sshd.settings),
    ours('keep_warm', onFull, { keep_warm: true }),
  ];
  try {
    // The first round fills the caches and starts the kept container.
    for (let round = -1; round < rounds; round++) {
      for (const contender of contenders) {
        await quiet();
        let testSeconds = 0;
        const taken = await sample(async () => {
          testSeconds = await contender.run();
        });
        if (round >= 0) contender.samples.push({ ...taken, testSeconds });
      }
    }
  } finally {
    await sshd.stop();
    const kept = await rig.docker('ps', '--quiet', `--filter=label=pandora_playwright.task=${task} keep_warm`);
    if (kept) await rig.docker('rm', '--force', '--volumes', kept);
  }
  printTable([`Median of ${rounds}`, 'Wall', 'Ratio', 'CPU', 'Ratio', 'Time of the test'], contenders.map(rowOf));
}

function rowOf(contender: Contender): string[] {
  const of = ({ samples }: Contender, key: keyof Contender['samples'][number]): number =>
    median(samples.map((taken) => taken[key]));
  const figure = (key: keyof Sample): string[] => [
    `${(of(contender, key) / 1000).toFixed(2)} s`,
    (of(contender, key) / of(contender.baseline ?? contender, key)).toFixed(2),
  ];
  return [contender.name, ...figure('wallMs'), ...figure('cpuMs'), `${of(contender, 'testSeconds').toFixed(2)} s`];
}

/** What the vendor's plugin documents: run, cp, exec npx, exec cat, rm. The config gives it our viewport and no more. */
async function runPipeline({ docker }: Rig, image: string, spec: string): Promise<number> {
  const name = `bench-${randomUUID()}`;
  const config = 'module.exports = { use: { viewport: { width: 1920, height: 1080 }, screenshot: "only-on-failure" } }';
  const test = 'PLAYWRIGHT_JSON_OUTPUT_NAME=/tmp/report.json npx playwright test task.spec.ts --reporter=json';
  await docker('run', '-d', '--name', name, image, 'sleep', '300');
  try {
    await docker('cp', spec, `${name}:/pandora/task.spec.ts`);
    await docker('exec', name, 'sh', '-c', `cd /pandora && echo '${config}' >playwright.config.cjs && ${test}`);
    const report = JSON.parse(await docker('exec', name, 'cat', '/tmp/report.json'));
    return report.suites[0].specs[0].tests[0].results[0].duration / 1000;
  } finally {
    await docker('rm', '-f', name);
  }
}
