import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import type { Renewed } from '../playwright/channel.ts';
import { BROWSER_FILE } from '../playwright/internals/spare-browser.ts';
import { JOB } from '../protocol/job-spec.ts';
import { JOB_DELIVERED, OVER } from '../protocol/keeper.ts';
import type { Reuse } from '../protocol/reuse.ts';
import { killOthers } from './kill-others.ts';
import type { ToKeeper, ToStandby } from './messages.ts';
import { Scratch } from './scratch.ts';
import type { Forecast } from './standby.ts';
import { survivorsOf } from './survivors.ts';

/** After this many runs the container makes way for a new one, whatever may have crept into it. */
const MAX_RUNS = 100;

/** Reused processes start afresh once they hold this much more than after their first run. */
const MAX_GROWTH_MB = 200;

/**
 * Serves a task's runs, one at a time. After each it kills every process and wipes every file, and only then starts the
 * next run's Playwright and browser. Under `reuse_browser` it spares those two instead, if the run has left them clean.
 * A job that it cannot serve cleanly is not taken: the container ends, and its runner makes a new one.
 */
export class Keeper {
  readonly #dir: string;
  readonly #programsDir: string;
  readonly #reuse: Reuse;
  /** Held in memory and written anew for each run, since a test could change the files. */
  readonly #programs: Map<string, Buffer>;
  readonly #scratch: Scratch;
  readonly #addresses = addresses();
  /** From the last job, if it was taken. */
  #forecast?: Forecast;
  #browser?: Buffer;
  #busy = true;
  #wipedAtMs = 0;
  #maxMegabytes?: number;

  constructor(dir: string, programsDir: string, reuse: Reuse) {
    this.#dir = dir;
    this.#programsDir = programsDir;
    this.#reuse = reuse;
    this.#programs = new Map(readdirSync(programsDir).map((name) => [name, readFileSync(join(programsDir, name))]));
    this.#scratch = new Scratch(dir, programsDir);
  }

  /** Resolves when the container should end, and rejects once it has had no job for `idleMs`. */
  keep(idleMs: number): Promise<void> {
    return new Promise((end, idled) => {
      // A job that arrives during another means that the other's runner was killed or overridden.
      process.on(JOB_DELIVERED, () => this.#busy && end());
      this.#serveAll(idleMs).then(end, idled);
    });
  }

  async #serveAll(idleMs: number): Promise<void> {
    let standby = this.#startStandby();
    for (let run = 1; ; run++) {
      const beganAtMs = Date.now();
      const renewed = await this.#serve(standby);
      if (!this.#forecast) return;
      const stays = await this.#reset(standby, renewed);
      if (run === MAX_RUNS || this.#scratch.changedSince(beganAtMs)) return;
      this.#busy = false;
      process.stdout.write(Buffer.of(OVER));
      if (!stays) standby = this.#startStandby();

      await once(process, JOB_DELIVERED, { signal: AbortSignal.timeout(idleMs) });
      this.#busy = true;
      // A job that arrived while the last one was still going has lost files to the wipe.
      if (statSync(join(this.#dir, JOB.program)).ctimeMs < this.#wipedAtMs || !standby.connected) return;
      // After "docker network disconnect", every site would look down from here.
      if (addresses() !== this.#addresses) return;
    }
  }

  #startStandby(): ChildProcess {
    const program = join(this.#programsDir, 'standby.cjs');
    const standby = fork(program, [this.#dir, this.#reuse], { stdio: ['ignore', 'inherit', 'ignore', 'ipc'] });
    if (this.#forecast) standby.send({ type: 'prepare', forecast: this.#forecast } satisfies ToStandby);
    this.#maxMegabytes = undefined;
    return standby;
  }

  /** Resolves when the job is over, with the processes that could serve another. */
  #serve(standby: ChildProcess): Promise<Renewed | undefined> {
    this.#forecast = undefined;
    standby.send({ type: 'serve' } satisfies ToStandby);
    return new Promise<Renewed | undefined>((over) => {
      standby.on('close', () => over(undefined));
      standby.on('message', (message: ToKeeper) => {
        if (message.type === 'renewed') over(message);
        else this.#forecast = message.forecast;
      });
    }).finally(() => standby.removeAllListeners('close').removeAllListeners('message'));
  }

  /** Returns whether the standby stays, with its Playwright and browser. */
  async #reset({ pid = 0 }: ChildProcess, renewed: Renewed | undefined): Promise<boolean> {
    const found = renewed && survivorsOf(renewed, this.#dir);
    if (found) this.#maxMegabytes ??= found.megabytes + MAX_GROWTH_MB;
    const survivors = found && found.megabytes <= Number(this.#maxMegabytes) ? found : undefined;
    await killOthers(survivors ? [pid, ...survivors.pids] : []);

    // A reused browser is not launched, so nothing is noted of it.
    const note = join(this.#dir, JOB.out, BROWSER_FILE);
    if (existsSync(note)) this.#browser = readFileSync(note);
    else if (this.#reuse === 'never') this.#browser = undefined;
    this.#scratch.wipe(survivors?.paths);
    for (const [name, code] of this.#programs) writeFileSync(join(this.#programsDir, name), code);
    if (this.#browser) writeFileSync(join(this.#programsDir, BROWSER_FILE), this.#browser);
    this.#wipedAtMs = Date.now();
    return survivors !== undefined;
  }
}

/** Without the link-local ones, which appear some time after a container has started. */
function addresses(): string {
  const all = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  return String(all.filter((address) => !address.startsWith('fe80:')).sort());
}
