/** A transaction on the demo shop, and one on Gitea: the five-command pipeline, our modes and two peers, interleaved. */
import { randomUUID } from 'node:crypto';
import { onPath } from '../command.ts';
import { launchGitea } from '../environment/gitea.ts';
import { CONTRACT_IMAGE, FULL_IMAGE } from '../environment/images.ts';
import { launchSshd } from '../environment/sshd.ts';
import { giteaJourney, type Journey, playwrightSpec, shopJourney } from './journeys.ts';
import { median, quiet, sample } from './meter.ts';
import { type Peer, startPeers } from './peers.ts';
import { MODES, type Monitored, printTable, type Rig } from './rig.ts';

/** Seconds, by name. */
type Times = Monitored['values'];

interface Contender {
  name: string;
  run(): Promise<Times>;
  samples: Times[];
}

const TEST = 'Global time';

/** The path of another build, such as the last release, whose fresh container joins the table. */
const OTHER_BUILD = process.env.BENCH_AGAINST;

/** These fill the caches, have the image prepared, and start the kept containers. */
const UNCOUNTED_ROUNDS = 2;

export async function speed(rig: Rig, rounds: number): Promise<void> {
  const sshd = await launchSshd(rig.file());
  rig.afterwards(sshd.stop);
  await compare(rig, shopJourney(rig.shopUrl), rounds, { 'Fresh, over SSH': sshd.settings });
}

export async function gitea(rig: Rig, rounds: number): Promise<void> {
  if (!onPath('micromamba'))
    return console.log('Gitea is left out: it is installed from conda-forge, and micromamba is not on PATH.');
  const site = await launchGitea(rig.docker, FULL_IMAGE, 3600);
  rig.afterwards(site.stop);
  await compare(rig, giteaJourney(site.url), rounds, {});
}

/** All run with default settings, on an image with no cache of ours, as the vendor's has none. `more` are our further rows. */
async function compare(rig: Rig, journey: Journey, rounds: number, more: Record<string, object>): Promise<void> {
  const spec = rig.file(playwrightSpec(journey));
  const other = ({ name, run }: Peer): Contender => ({ name, run: async () => ({ [TEST]: await run() }), samples: [] });
  const ours = (name: string, settings: object, binary?: string): Contender => {
    const options = { task: rig.task(), binary };
    const all = { docker_image: CONTRACT_IMAGE, agent_prefix: `${name} `, ...settings };
    return { name, run: async () => (await rig.monitor(spec, all, options)).values, samples: [] };
  };
  const pipeline = other({ name: "The vendor's pipeline", run: () => runPipeline(rig, CONTRACT_IMAGE, spec) });
  const modes = Object.entries(MODES).map(([name, settings]) => ours(name, settings));
  const started = await startPeers(rig, journey);
  const peers = [started.elastic, started.k6].flatMap((peer) => (peer ? other(peer) : []));
  const contenders = [
    pipeline,
    ...modes,
    ...Object.entries({ 'Fresh, our image': { docker_image: FULL_IMAGE }, ...more }).map(([name, settings]) =>
      ours(name, settings),
    ),
    ...(OTHER_BUILD ? [ours('Fresh, the other build', { page_metrics: true, auto_phases: true }, OTHER_BUILD)] : []),
    ...peers,
  ];

  for (let round = -UNCOUNTED_ROUNDS; round < rounds; round++) {
    for (const contender of contenders) {
      await quiet();
      let times: Times = {};
      const { wallMs, cpuMs } = await sample(async () => {
        times = await contender.run();
      });
      if (round >= 0) contender.samples.push({ ...times, wall: wallMs / 1000, cpu: cpuMs / 1000 });
    }
  }
  const baselines = [pipeline, ...peers];
  printTable(
    [
      `${journey.name}, median of ${rounds}`,
      'Wall',
      'CPU',
      ...baselines.map(({ name }) => `CPU / ${name}`),
      'Time of the test',
    ],
    contenders.map((contender) => rowOf(contender, baselines)),
  );
  const reported = Object.keys(modes[0]?.samples[0] ?? {}).filter((name) => name.endsWith(' time'));
  printTable(
    ['Milliseconds', ...Object.keys(MODES)],
    reported.map((name) => [name, ...modes.map((mode) => Math.round(medianOf(mode, name) * 1000))]),
  );
}

function medianOf({ samples }: Contender, name: string): number {
  return median(samples.flatMap((times) => (name in times ? Number(times[name]) : [])));
}

function rowOf(contender: Contender, baselines: Contender[]): string[] {
  const seconds = (name: string): string => `${medianOf(contender, name).toFixed(2)} s`;
  const ratios = baselines.map((baseline) => (medianOf(contender, 'cpu') / medianOf(baseline, 'cpu')).toFixed(2));
  return [contender.name, seconds('wall'), seconds('cpu'), ...ratios, seconds(TEST)];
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
