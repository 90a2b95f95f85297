/** Scheduled tasks on a stock server: one Discovery thread that looks for due tasks every 5 s, and the data server's spool. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeXML } from 'entities';
import { md5 } from '../../plugin/report/identity.ts';
import type { RunRecord } from '../../plugin/view/formats/run-record.ts';
import { FULL_IMAGE } from '../environment/images.ts';
import { BINARY } from '../project.ts';
import { finish, median } from './meter.ts';
import { printTable, type Rig, transaction } from './rig.ts';

const INTERVAL_SECONDS = Number(process.env.BENCH_INTERVAL ?? 300);
const POLL_MS = 5000;

/** Goes to a site that takes the connection and never answers, for the whole of the test's timeout. */
const HANG = `test.beforeEach(async ({ page }) => {
  if (!process.env.HANG) return;
  require('node:net').createServer().listen(8099).unref();
  await page.goto('http://localhost:8099');
});`;

interface Task {
  name: string;
  conf: string;
  dueAtMs: number;
}

/** What came of one interval. */
interface Round {
  records: RunRecord[];
  /** For how long each start held the thread. */
  heldMs: number[];
  /** From the first start to the last result. */
  tookMs: number;
  peakMb: number;
}

class Server {
  readonly tasks: Task[];
  readonly #spool: string;
  readonly #spec: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(rig: Rig, count: number) {
    this.#spool = rig.file();
    this.#spec = rig.file(transaction(rig) + HANG);
    this.#env = { DOCKER_HOST: process.env.DOCKER_HOST, PANDORA_PLAYWRIGHT_STATE_DIR: rig.file() };
    this.tasks = Array.from({ length: count }, (_, n) => ({ name: md5(`${n + 1}`), conf: rig.file(''), dueAtMs: 0 }));
    for (const task of this.tasks) this.configure(task, {});
  }

  configure({ name, conf }: Task, settings: object): void {
    writeFileSync(conf, JSON.stringify({ docker_image: FULL_IMAGE, agent_prefix: `${name} `, ...settings }));
  }

  /** Starts each task once it is due, and collects results until all are in or the last task is due again. */
  async round(tasks = this.tasks): Promise<Round> {
    const round: Round = { records: [], heldMs: [], tookMs: 0, peakMb: 0 };
    await sleep(Math.max(0, Math.min(...tasks.map(({ dueAtMs }) => dueAtMs)) - Date.now()));
    const [beganMs, freeBefore] = [Date.now(), freemem()];
    const reading = setInterval(() => {
      const arrived = this.#readSpool();
      round.records.push(...arrived);
      if (arrived.length > 0) round.tookMs = Date.now() - beganMs;
      round.peakMb = Math.max(round.peakMb, (freeBefore - freemem()) / 2 ** 20);
    }, POLL_MS);
    for (const task of tasks) {
      while (Date.now() < task.dueAtMs) await sleep(POLL_MS);
      round.heldMs.push(await this.#start(task, round));
    }
    while (round.records.length < tasks.length && Date.now() < Number(tasks.at(-1)?.dueAtMs)) await sleep(500);
    clearInterval(reading);
    return round;
  }

  async #start(task: Task, { records }: Round): Promise<number> {
    const args = [
      '-c',
      task.conf,
      '-s',
      this.#spec,
      '-t',
      task.name,
      '-i',
      `${INTERVAL_SECONDS}`,
      '--spool',
      this.#spool,
    ];
    const debugRoot = ['--debug-root', join(this.#spool, 'discovery')];
    const { stdout, startedAtMs, endedAtMs } = await finish(
      ['timeout', '60', BINARY, ...args, ...debugRoot],
      this.#env,
    );
    const agents: { module_data: { name: string; data: string }[] }[] = JSON.parse(stdout).monitoring_data;
    const sent = agents.flatMap(({ module_data }) => module_data.filter(({ name }) => name === 'Run record'));
    records.push(...sent.map(({ data }) => JSON.parse(data)));
    task.dueAtMs = endedAtMs + INTERVAL_SECONDS * 1000;
    return endedAtMs - startedAtMs;
  }

  #readSpool(): RunRecord[] {
    return readdirSync(this.#spool)
      .filter((name) => name.endsWith('.data'))
      .flatMap((name) => {
        const xml = readFileSync(join(this.#spool, name), 'utf8');
        rmSync(join(this.#spool, name));
        const [, json] = /<name>Run record<\/name>.*?<data>(.*?)<\/data>/s.exec(xml) ?? [];
        return json ? [JSON.parse(decodeXML(json))] : [];
      });
  }

  /** Creates the agents, and makes all the tasks due at once, as they are after a restart. */
  async setUp(): Promise<void> {
    await this.round();
    this.makeDue();
  }

  makeDue(): void {
    for (const task of this.tasks) task.dueAtMs = 0;
  }
}

const HEADING = [
  'Up',
  'Down',
  'Faults',
  'Missing',
  'Untimed',
  "Healthy tests' median",
  'Thread held: median, worst',
  'All in after',
  'Memory',
];

function row(name: string, { records, heldMs, tookMs, peakMb }: Round): (string | number)[] {
  const count = (verdict: string): number => records.filter((record) => record.verdict === verdict).length;
  const times = records.flatMap(({ verdict, ms }) => (verdict === 'passed' && ms !== undefined ? ms : []));
  return [
    name,
    ...['passed', 'failed', 'fault'].map(count),
    heldMs.length - records.length,
    count('passed') - times.length,
    `${median(times)} ms`,
    `${median(heldMs)} ms, ${Math.max(...heldMs)} ms`,
    `${Math.round(tookMs / 1000)} s`,
    `${Math.round(peakMb)} MB`,
  ];
}

/** 20 of 30 tasks hang. The ten healthy ones are spread among them. */
export async function outage(rig: Rig): Promise<void> {
  const server = new Server(rig, 30);
  await server.setUp();
  const alone: Round[] = [];
  for (const task of server.tasks.filter((_, n) => n % 3 === 2)) alone.push(await server.round([task]));
  const quiet = {
    ...(alone[0] as Round),
    records: alone.flatMap(({ records }) => records),
    heldMs: alone.flatMap(({ heldMs }) => heldMs),
  };
  const rows = [row('Ten healthy tasks, one at a time', quiet)];
  server.makeDue();
  for (const task of server.tasks.filter((_, n) => n % 3 !== 2)) server.configure(task, { variables: 'HANG=1' });
  for (const interval of ['first', 'second'])
    rows.push(row(`20 of 30 hang, ${interval} interval`, await server.round()));
  printTable(['', ...HEADING], rows);
}

/** Healthy tasks that are all due at once. The time until all are in says how many fit in an interval. */
export async function sizing(rig: Rig): Promise<void> {
  const server = new Server(rig, Number(process.env.BENCH_TASKS ?? 120));
  await server.setUp();
  printTable(['', ...HEADING], [row(`${server.tasks.length} healthy tasks`, await server.round())]);
}
