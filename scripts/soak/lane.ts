import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseRunRecord, RUN_RECORD_MODULE } from '../../plugin/view/formats/run-record.ts';
import { succeeds } from '../command.ts';
import { removeImages } from '../environment/docker.ts';
import { FULL_IMAGE } from '../environment/images.ts';
import type { Offices } from '../environment/offices.ts';
import type { PrivateEngine } from '../environment/private-engine.ts';
import type { Site } from '../environment/site.ts';
import { waitFor } from '../environment/wait.ts';
import { writeFiles } from '../files.ts';
import { BINARY } from '../project.ts';
import type { Breakage } from './breakable-site.ts';

/** What a run told Pandora of its test `t`, and whether the run had a fault elsewhere. */
export type Outcome = 'up' | 'down' | 'fault' | 'up beside a fault' | 'down beside a fault';

/** A test file's source without its import, or a project's files by path. */
export type Tests = string | Record<string, string>;

/** Whether a task's container stays between its runs. */
export type Mode = 'fresh' | 'kept';

export interface Verdict {
  outcome: Outcome | 'invalid';
  detail: string;
}

export interface Started {
  done: Promise<Verdict>;
  /** With `verbose`, resolves once the runner has begun. */
  traced: Promise<unknown>;
  kill(signal: NodeJS.Signals): void;
}

export interface Rig {
  engine: PrivateEngine;
  shopUrl: string;
  /** The site of `breakable-site.ts`. */
  breakable: Site;
  /** Oslo is `engine`. */
  offices: Offices;
  /** The runners' working and temporary folder, which they must leave empty. */
  scratch: string;
}

export const SECRET = 'soak-Zq7-token';
const HUNG_MS = 150_000;

/** A kept container removes itself after three of these. */
export const INTERVAL_SECONDS = 10;

/** A task that is run again and again, so that each run meets whatever the one before it left. */
export class Lane {
  readonly dir: string;
  readonly #rig: Rig;
  readonly #task: string;
  readonly mode: Mode;

  constructor(rig: Rig, parent: string, task: string, mode: Mode) {
    this.dir = join(parent, task);
    this.#rig = rig;
    this.#task = task;
    this.mode = mode;
    mkdirSync(join(this.dir, 'state'), { recursive: true });
  }

  get offices(): Offices {
    return this.#rig.offices;
  }

  /** A task beside this one for a run from several locations. It watches Madrid's engine, and remembers no outage. */
  abroad(): Lane {
    const dir = join(this.dir, 'abroad');
    rmSync(dir, { recursive: true, force: true });
    return new Lane({ ...this.#rig, engine: this.offices.madrid }, dir, `${this.#task}-abroad`, this.mode);
  }

  /** A task beside this one that has no past. */
  anew(mode = this.mode): Lane {
    const dir = join(this.dir, 'anew');
    rmSync(dir, { recursive: true, force: true });
    return new Lane(this.#rig, dir, `${this.#task}-anew`, mode);
  }

  /** The address of a new page that is healthy until `breakIt` is called. */
  breakablePage(how: Breakage): { url: string; breakIt(): Promise<unknown> } {
    const [{ breakable }, id] = [this.#rig, randomUUID()];
    return {
      url: `${breakable.url}/${how}/${id}`,
      breakIt: () => this.docker('exec', breakable.container, 'touch', id),
    };
  }

  start(tests: Tests, settings = {}, { env = {}, verbose = false } = {}): Started {
    const { engine, shopUrl, scratch } = this.#rig;
    const [conf, spec] = [join(this.dir, 'conf.json'), join(this.dir, 'tests')];
    const given = { variables: `SHOP_URL=${shopUrl}`, secrets: `TOKEN=${SECRET}`, full_report: 1, page_metrics: 1 };
    const worker = { docker_image: FULL_IMAGE, max_concurrent: 8, run_timeout: 120 };
    const kept = { keep_warm: this.mode === 'kept', kept_memory_percent: 100 };
    writeFileSync(conf, JSON.stringify({ ...given, ...worker, ...kept, global_timeout: 100, ...settings }));
    rmSync(spec, { recursive: true, force: true });
    if (typeof tests === 'string') writeFileSync(spec, `import { test, expect } from '@playwright/test';\n${tests}`);
    else writeFiles(spec, tests);

    const args = ['-c', conf, '-s', spec, '-t', this.#task, '-i', `${INTERVAL_SECONDS}`, ...(verbose ? ['-v'] : [])];
    args.push('--keys-root', this.offices.keysDir);
    const folders = { TMPDIR: scratch, PANDORA_PLAYWRIGHT_STATE_DIR: join(this.dir, 'state') };
    const options = { cwd: scratch, env: { DOCKER_HOST: engine.host, ...folders, ...env }, timeout: HUNG_MS };
    let finish: (verdict: Verdict) => void;
    const done = new Promise<Verdict>((resolve) => {
      finish = resolve;
    });
    const child = execFile(
      BINARY,
      args,
      { ...options, killSignal: 'SIGKILL', maxBuffer: 2 ** 25 },
      (_, out, errors) => {
        const clean = !`${out}${errors}`.includes(SECRET) && (verbose || errors === '');
        const detail = `exit code ${child.exitCode}: ${out.replace(/data:image[^"]*/g, '')}${errors.slice(-1500)}`;
        finish({ outcome: clean ? outcomeOf(out, child.exitCode) : 'invalid', detail });
      },
    );
    const traced = new Promise((resolve) => child.stderr?.once('data', resolve));
    return { done, traced, kill: (signal) => void child.kill(signal) };
  }

  /** The id of the task's container, once its test has written `/tmp/reached`. */
  reached(): Promise<string> {
    const { docker } = this.#rig.engine;
    return waitFor(`the test of ${this.#task} to begin`, async () => {
      const id = await this.container();
      return id && (await succeeds(docker('exec', id, 'test', '-e', '/tmp/reached'))) && id;
    });
  }

  /** The id of the task's running container. Empty if it has none. */
  container(): Promise<string> {
    return this.docker('ps', '--quiet', `--filter=label=pandora_playwright.task=${this.#task}`);
  }

  /** Removes the images that hold the dependencies of the task's projects. Throws if there is none. */
  async removeInstalls(): Promise<void> {
    const ids = await this.docker('images', '--quiet', `--filter=label=pandora_playwright.task=${this.#task}`);
    if (!ids) throw new Error(`${this.#task} has no image of dependencies.`);
    await removeImages(this.#rig.engine.docker, ids.split('\n'));
  }

  docker(...args: string[]): Promise<string> {
    return this.#rig.engine.docker(...args);
  }

  damageState(): void {
    for (const path of this.stateFiles()) writeFileSync(path, '{"version');
  }

  stateFiles(): string[] {
    const state = join(this.dir, 'state');
    const paths = readdirSync(state, { recursive: true, encoding: 'utf8' });
    return paths.filter((path) => path.includes('.')).map((path) => join(state, path));
  }
}

interface SentAgent {
  agent_data: { agent_alias: string };
  module_data: { name: string; data: unknown }[];
}

/** Its test has gone since the task's last run. */
function isRetired({ module_data }: SentAgent): boolean {
  const record = module_data.find(({ name }) => name === RUN_RECORD_MODULE);
  return parseRunRecord(String(record?.data))?.verdict === 'retired';
}

function outcomeOf(stdout: string, code: number | null): Verdict['outcome'] {
  try {
    const { monitoring_data: agents, summary } = JSON.parse(stdout) as {
      monitoring_data: SentAgent[];
      summary: object;
    };
    const measured = agents.filter((agent) => !isRetired(agent));
    const own =
      measured.length === 1 ? measured : measured.filter(({ agent_data }) => agent_data.agent_alias.endsWith(' t'));
    const hasFault = 'Fault' in summary;
    const outcomes = new Set(
      own.map(({ module_data }): Verdict['outcome'] => {
        const [runner, site] = ['Runner status', 'Global status'].map(
          (name) => module_data.find((m) => m.name === name)?.data,
        );
        if (hasFault && runner === 0 && site === undefined) return 'fault';
        if (runner !== 1 || site === undefined) return 'invalid';
        return `${site === 1 ? 'up' : 'down'}${hasFault ? ' beside a fault' : ''}`;
      }),
    );
    const [outcome] = outcomes;
    return outcome && outcomes.size === 1 && code === Number(hasFault) ? outcome : 'invalid';
  } catch {
    return 'invalid';
  }
}
