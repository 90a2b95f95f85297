import { Fault } from '../../fault.ts';
import type { Scope } from '../../scope.ts';
import type { JobFile } from '../../source/job-file.ts';
import { archive } from '../archive.ts';
import type { Backend } from '../backend.ts';
import { JOB_DIR } from './confinement.ts';
import type { Engine } from './engine.ts';
import { type EngineSettings, EngineWorker } from './engine-worker.ts';
import { runFresh } from './fresh-container.ts';
import { findCache, mountOf, prepareCache } from './image-cache.ts';
import type { Dependencies } from './install/dependencies.ts';
import { type KeepOptions, KeptContainers, releaseKept } from './kept-container.ts';
import { LABEL, nameFor, taskKey } from './labels.ts';

/** Runs jobs in containers of one engine: a fresh one for each, or with `keep` one that stays between runs. */
export function dockerBackend(settings: EngineSettings, keep: KeepOptions | undefined, scope: Scope): Backend {
  const worker = new EngineWorker(settings, scope);
  const { container } = settings;
  const { task } = container;
  let dependencies: Dependencies | undefined;
  const run: Backend['run'] = async (job, session) => {
    const { engine } = worker;
    const cache = await findCache(engine, job.image, session.deadline.signal);
    const options = { ...container, cache: cache?.exists ? mountOf(cache, 'read') : undefined };
    const exit = await (keep
      ? new KeptContainers(engine, { ...options, ...keep }).run(job, session)
      : runFresh(engine, options, job, session));
    // Only a scheduled run leaves anything going on behind it.
    if (cache && !cache.exists && !container.urgent) await prepareCache(engine, cache, session.deadline.signal);
    return exit;
  };
  return {
    width: worker.width,
    connect: () => worker.connect(),
    ping: () => worker.ping(),
    check: (tryLink) => worker.check(tryLink),
    install: (job) =>
      worker.prepare(job, async (needs) => {
        const { Dependencies } = await import('./install/dependencies.ts');
        const obtain = (image: string): Promise<void> => worker.obtain(image);
        dependencies ??= new Dependencies(worker.engine, { ...settings.install, obtain }, container, scope);
        return dependencies.provide(job, needs);
      }),
    run: (job, session) =>
      run(job, session).catch(async (thrown: unknown) => {
        // The container could not be created, so no test has begun.
        const lacksImage = thrown instanceof Fault && thrown.kind === 'image';
        if (lacksImage && (await dependencies?.restore(job.image))) return run(job, session);
        throw thrown;
      }),
    hand: ({ part }, file) => handIn(worker.engine, { task, part }, file, scope.deadline.signal),
    release: async (jobs) => {
      if (keep) await releaseKept(worker.engine, task, jobs, scope.deadline.cleanUpSignal()).catch(() => {});
    },
    [Symbol.asyncDispose]: () => worker[Symbol.asyncDispose](),
  };
}

/** Adds a file to the folder of a running job: in its own container or else, since that never starts, in the kept one. */
async function handIn(
  engine: Engine,
  { task, part }: { task: string; part?: string },
  file: JobFile,
  signal: AbortSignal,
): Promise<void> {
  const name = new RegExp(`^/${nameFor(task, part)}(?:$|[._])`);
  const running = (await engine.list(`${LABEL.key}=${taskKey(task)}`, signal)).filter(
    ({ State, Names }) => State === 'running' && name.test(Names[0] ?? ''),
  );
  const container = running.find(({ Labels }) => Labels[LABEL.role] === 'run') ?? running[0];
  if (container) await engine.put(container.Id, JOB_DIR, archive('.', [file]), signal);
}
