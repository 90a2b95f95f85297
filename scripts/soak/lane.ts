import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { succeeds } from '../command.ts';
import { FULL_IMAGE } from '../environment/images.ts';
import type { Offices } from '../environment/offices.ts';
import type { PrivateEngine } from '../environment/private-engine.ts';
import { waitFor } from '../environment/wait.ts';
import { writeFiles } from '../files.ts';
import { BINARY } from '../project.ts';

/** What a run told Pandora of its one test. */
export type Outcome = 'up' | 'down' | 'fault';

/** A test file's source without its import, or a project's files by path. */
export type Tests = string | Record<string, string>;

/** How much stays between a task's runs. */
export type Mode = 'fresh' | 'keep_warm' | 'reuse_browser';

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
  /** Oslo is `engine`. */
  offices: Offices;
  /** The runners' working and temporary folder, which they must leave empty. */
  scratch: string;
}

const SECRET = 'soak-Zq7-token';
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

  start(tests: Tests, settings = {}, { env = {}, verbose = false } = {}): Started {
    const { engine, shopUrl, scratch } = this.#rig;
    const [conf, spec] = [join(this.dir, 'conf.json'), join(this.dir, 'tests')];
    const given = { variables: `SHOP_URL=${shopUrl}`, secrets: `TOKEN=${SECRET}`, full_report: 1, page_metrics: 1 };
    const worker = { docker_image: FULL_IMAGE, max_concurrent: 8, run_timeout: 120 };
    const kept = { keep_warm: this.mode === 'keep_warm', reuse_browser: this.mode === 'reuse_browser' };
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
      const id = await docker('ps', '--quiet', `--filter=label=pandora_playwright.task=${this.#task}`);
      return id && (await succeeds(docker('exec', id, 'test', '-e', '/tmp/reached'))) && id;
    });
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

function outcomeOf(stdout: string, code: number | null): Verdict['outcome'] {
  try {
    const { monitoring_data: agents } = JSON.parse(stdout);
    const modules: { name: string; data: unknown }[] = agents.length === 1 ? agents[0].module_data : [];
    const [runner, site] = ['Runner status', 'Global status'].map((name) => modules.find((m) => m.name === name)?.data);
    if (code === 1 && runner === 0 && site === undefined) return 'fault';
    if (code !== 0 || runner !== 1 || site === undefined) return 'invalid';
    return site === 1 ? 'up' : 'down';
  } catch {
    return 'invalid';
  }
}
