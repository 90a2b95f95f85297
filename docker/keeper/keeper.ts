import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { workFiles } from '../install/generated.ts';
import { PlaywrightProcess } from '../job/playwright-process.ts';
import { lineByLine, runJob } from '../job/run-job.ts';
import { type OpenNetwork, openNetwork } from '../network/network.ts';
import { JOB, type JobSpec } from '../protocol/job-spec.ts';
import { DELIVERY_NOTE, JOB_DELIVERED, OVER, type Reuse } from '../protocol/keeper.ts';
import { KeptProcesses } from './kept-processes.ts';
import { Scratch } from './scratch.ts';

/** After this many runs the container is replaced, in case runs have left something in it unnoticed. */
const MAX_RUNS = 100;

/** The container also ends once its processes hold this much more than after their first run. */
const MAX_GROWTH_MB = 200;

/** The files whose change calls for new processes. Node reads a package.json only once. */
const EDITS: Record<Reuse, RegExp> = {
  'until-edit': /\.[cm]?[jt]sx?$|\/package\.json$/,
  'across-edits': /\/package\.json$/,
};

/**
 * Serves a task's runs, one at a time, with the same Playwright processes and browser. It goes on only while they are
 * known to be clean and well. Otherwise it returns, the container ends, and the runner starts cold in a new one.
 */
export class Keeper {
  /** From a job's arrival until its files are wiped. */
  busy = true;
  readonly #dir: string;
  readonly #reuse: Reuse;
  readonly #scratch: Scratch;
  #network?: Promise<OpenNetwork>;
  #playwright?: PlaywrightProcess;

  constructor(dir: string, reuse: Reuse) {
    this.#dir = dir;
    this.#reuse = reuse;
    this.#scratch = new Scratch(dir);
  }

  /** Resolves when the container should end, and rejects once it has had no job for `idleMs`. */
  async serve(idleMs: number): Promise<void> {
    const conditions = this.#conditions();
    let maxMegabytes: number | undefined;
    for (let run = 1; ; run++) {
      await this.#runJob();
      const renewed = this.#playwright?.renewed;
      if (!renewed || run === MAX_RUNS) return;
      const processes = new KeptProcesses(renewed);
      maxMegabytes ??= processes.megabytes + MAX_GROWTH_MB;
      if (processes.megabytes > maxMegabytes) return;
      await processes.killOthers();
      this.#scratch.wipe(processes.profiles);
      const wipedAtMs = Date.now();

      this.busy = false;
      process.stdout.write(Buffer.of(OVER));
      await once(process, JOB_DELIVERED, { signal: AbortSignal.timeout(idleMs) });
      this.busy = true;
      if (!this.#deliveredWhole(wipedAtMs) || this.#conditions() !== conditions || !processes.allWell()) return;
    }
  }

  #runJob(): Promise<void> {
    return runJob(this.#dir, {
      output: lineByLine(),
      // Only the container's end stops a job here.
      stop: new AbortController().signal,
      network: (spec) => (this.#network ??= openNetwork(this.#dir, spec)),
      start: (launch) => (this.#playwright ??= new PlaywrightProcess(launch, this.#reuse)),
    });
  }

  /** A job that arrived while the last one was still going has lost files to the wipe. */
  #deliveredWhole(wipedAtMs: number): boolean {
    const notes = readdirSync(this.#dir).filter((name) => name.startsWith(DELIVERY_NOTE));
    return notes.length === 1 && statSync(join(this.#dir, String(notes[0]))).ctimeMs >= wipedAtMs;
  }

  /** A hash of all that the processes were started for. Secrets are in no label, so only here is a new one seen. */
  #conditions(): string {
    const { modules, cwd, env, network, forwards } = JSON.parse(
      readFileSync(join(this.#dir, JOB.spec), 'utf8'),
    ) as JobSpec;
    const hash = createHash('sha256').update(JSON.stringify([modules, cwd, env, network, forwards, addresses()]));
    for (const file of workFiles(this.#dir).filter((name) => EDITS[this.#reuse].test(name))) {
      const path = join(this.#dir, file);
      if (lstatSync(path).isFile()) hash.update(`${file}\0`).update(readFileSync(path));
    }
    return hash.digest('hex');
  }
}

/**
 * After "docker network disconnect" they change, and every site would look down from here. Link-local ones are left
 * out, since they appear some time after a container has started.
 */
function addresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  return all.filter((address) => !address.startsWith('fe80:')).sort();
}
