/** The data server's incoming folder. It takes each agent's file by itself, so a disabled agent loses only its own. */
import { existsSync } from 'node:fs';
import { rename, rm, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../../runner/fault.ts';
import type { Agent } from '../../report/agent.ts';
import type { Placement } from '../placement.ts';
import type { DataFile } from '../xml/data-file.ts';

/** The data server looks every 5 s, and a busy one needs longer to get to a file. */
const DELIVERY_MS = 30_000;
const PROBE_MS = 12_000;
const LOOK_AGAIN_MS = 200;

export class Spool {
  readonly #dir: string;
  readonly #task: string;
  readonly #stop: AbortSignal;

  /** `task` is the md5 of the task. Once `stop` aborts, files are left for the data server without waiting for it. */
  constructor(dir: string, task: string, stop: AbortSignal) {
    this.#dir = dir;
    this.#task = task;
    this.#stop = stop;
  }

  /** Resolves, once the data server has taken the agents' files, to those that it did not get. */
  async deliver(agents: readonly Agent[], placement: Placement): Promise<Agent[]> {
    const { dataFiles } = await import('../xml/data-file.ts');
    const files = dataFiles(agents, placement, new Date());
    const { left } = await this.#pass(files, DELIVERY_MS);
    return agents.filter((agent) => left.some((file) => file.agent === agent.name));
  }

  /** Resolves to a warning if the spool does not work. The data server drops a file that names no agent. */
  async probe(withinMs: number): Promise<string | undefined> {
    const content = Buffer.from('<agent_data agent_name=""/>');
    const file = { name: `pandora_playwright-probe-${this.#task}.${Date.now()}.data`, content };
    const { left, error } = await this.#pass([file], Math.min(withinMs, PROBE_MS));
    if (left.length === 0) return undefined;
    const [trouble, remedy] = error
      ? [`cannot be written (${error})`, 'Check its permissions and the free space.']
      : ['is not being read', 'Check that dataserver is 1 in pandora_server.conf, and that its queue is short.'];
    return `The data server's spool, ${this.#dir}, ${trouble}, so this task holds Pandora's Discovery thread while it runs, and a disabled agent can hide the others. ${remedy}`;
  }

  /** Files that are not taken in time are taken back, so that they cannot arrive after newer results. */
  async #pass<File extends DataFile>(files: File[], withinMs: number): Promise<{ left: File[]; error?: string }> {
    const endsAtMs = performance.now() + withinMs;
    let waiting: File[] = [];
    let error: string | undefined;
    for (const file of files) {
      error = await this.#write(file);
      if (error) break;
      waiting.push(file);
    }
    const left = files.slice(waiting.length);
    while (waiting.length > 0 && performance.now() < endsAtMs) {
      if (this.#stop.aborted) return { left, error };
      await sleep(LOOK_AGAIN_MS);
      waiting = waiting.filter(({ name }) => existsSync(join(this.#dir, name)));
    }
    for (const file of waiting) {
      // It may be gone by now.
      await unlink(join(this.#dir, file.name)).then(
        () => left.push(file),
        () => {},
      );
    }
    return { left, error };
  }

  /** A task's drafts all have one name, so that each run removes the one that a killed run left. */
  async #write({ name, content }: DataFile): Promise<string | undefined> {
    const draft = join(this.#dir, `.pandora_playwright-${this.#task}.tmp`);
    try {
      // The web user can write in this folder, and may have put a link there.
      await rm(draft, { force: true });
      await writeFile(draft, content, { flag: 'wx', mode: 0o600 });
      await rename(draft, join(this.#dir, name));
      return undefined;
    } catch (thrown) {
      await rm(draft, { force: true }).catch(() => {});
      return codeOf(thrown) ?? messageOf(thrown);
    }
  }
}
