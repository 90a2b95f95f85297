/** The container in which an install runs. It stays when it has ended, until some run has taken its result. */
import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { extract } from 'tar-stream';
import { INSTALL, type InstallSpec, MAX_FAILURE_LENGTH } from '../../../../docker/protocol/install.ts';
import { readWithin } from '../../../analysis/discover/time-limit.ts';
import type { Deadline } from '../../../deadline.ts';
import { Fault } from '../../../fault.ts';
import { program } from '../../../plan/programs.ts';
import { archive } from '../../archive.ts';
import { type Confinement, checkNetwork, confined, JOB_DIR } from '../confinement.ts';
import { nameTaken } from '../connection.ts';
import type { Engine } from '../engine.ts';
import { LABEL, labelsFor } from '../labels.ts';
import { type Install, installKey } from './install.ts';

export interface InstallOptions extends Confinement {
  task: string;
}

/** An install's own deadline, whatever that of the run that began it. */
const INSTALL_MS = 30 * 60_000;

/** Long enough for the next run of a daily task to find the result. */
const LIFETIME_MS = 48 * 3_600_000;

/** Begins the install, unless another run has just done so: the engine gives a name to one container only. */
export async function begin(
  engine: Engine,
  install: Install,
  key: string,
  options: InstallOptions,
  deadline: Deadline,
): Promise<string | undefined> {
  const { signal } = deadline;
  await checkNetwork(engine, options.network, signal);
  const { HostConfig, ...container } = confined(
    install.baseImageId,
    [`${JOB_DIR}/${INSTALL.program}`, JOB_DIR],
    options,
  );
  const origin = createHash('md5').update(`${hostname()}\n${install.origin}`).digest('hex');
  const request = {
    ...container,
    name: `pandora_playwright_install_${key}`,
    Labels: { ...labelsFor(options.task, 'install', LIFETIME_MS), [LABEL.install]: key, [LABEL.origin]: origin },
    HostConfig: { ...HostConfig, AutoRemove: false },
  };
  const id = await engine.create(request, deadline.graceSignal()).catch((thrown: unknown) => {
    if (!nameTaken(thrown)) throw thrown;
  });
  if (!id) return undefined;

  try {
    const spec: InstallSpec = { ...install.spec, budgetMs: INSTALL_MS };
    const installer = program(INSTALL.program);
    const files = [installer, ...install.inputs, { path: INSTALL.spec, content: JSON.stringify(spec) }];
    await engine.put(id, '/', archive(JOB_DIR, files), signal);
    // The result would be cached under the key of other files.
    if (readWithin(deadline, () => installKey(install)) !== key)
      throw new Fault('install', "The project's dependencies changed as their install began.", {
        remedy: 'Run again.',
      });
    signal.throwIfAborted();
    // An install that has started must not be taken for one that could not.
    await engine.start(id, deadline.graceSignal());
    return id;
  } catch (thrown) {
    await engine.remove(id, deadline.cleanUpSignal()).catch(() => {});
    throw thrown;
  }
}

/** Waits until it has stopped, and says what went wrong, if anything did. The text comes from the container. */
export async function failureOf(engine: Engine, id: string, signal: AbortSignal): Promise<string | undefined> {
  await engine.wait(id, 'not-running', signal);
  const { State, HostConfig } = await engine.inspect(id, signal);
  if (State.Status === 'exited' && State.ExitCode === 0) return undefined;
  const told = await readFailure(engine, id, signal);
  const memory = `The install went over the memory limit of ${(HostConfig.Memory ?? 0) / 2 ** 20} MB: raise memory_limit_mb.`;
  const stopped =
    State.ExitCode === 127
      ? 'The install did not start: the image has no node on PATH.'
      : `The install was stopped before it had finished (exit code ${State.ExitCode}).`;
  return State.OOMKilled ? `${memory} ${told}`.trim() : told || stopped;
}

async function readFailure(engine: Engine, id: string, signal: AbortSignal): Promise<string> {
  const path = `${JOB_DIR}/${INSTALL.failure}`;
  const read = engine.get(id, path, signal, async (tar) => {
    const entries = extract();
    tar.on('error', (error) => entries.destroy(error)).pipe(entries as unknown as NodeJS.WritableStream);
    try {
      for await (const entry of entries) {
        if ((entry.header.size ?? 0) > 4 * MAX_FAILURE_LENGTH + 100) break;
        const chunks: Buffer[] = [];
        for await (const chunk of entry) chunks.push(chunk as Buffer);
        return Buffer.concat(chunks).toString();
      }
      return '';
    } finally {
      tar.destroy();
    }
  });
  return (await read) ?? '';
}
