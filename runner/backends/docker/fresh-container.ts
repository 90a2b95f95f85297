import { JOB } from '../../../docker/protocol/job-spec.ts';
import { IMAGE_MODULES } from '../../image.ts';
import { folderOf, type Job } from '../../plan/job.ts';
import { archive } from '../archive.ts';
import type { Exit, Session } from '../backend.ts';
import { checkNetwork, confined, type DockerOptions, droppedLimits, JOB_DIR } from './confinement.ts';
import { demux } from './demux.ts';
import type { Engine } from './engine.ts';
import { awaitPlace } from './queue.ts';
import { RunLease } from './run-lease.ts';

/** Runs a job as the main process of a container of its own, which the engine removes when the program ends. */
export function runFresh(engine: Engine, options: DockerOptions, job: Job, session: Session): Promise<Exit> {
  return withPlace(engine, options, job, session, (lease) => runIn(lease, engine, job, session));
}

/** Calls `use` once the job has a place in the queue, which its container holds whether or not it is ever started. */
export async function withPlace(
  engine: Engine,
  options: DockerOptions,
  job: Job,
  session: Session,
  use: (lease: RunLease) => Promise<Exit>,
): Promise<Exit> {
  const { deadline } = session;
  await checkNetwork(engine, options.network, deadline.signal);
  const container = confined(job.image, [`${JOB_DIR}/${JOB.program}`, JOB_DIR], options);
  await using lease = await RunLease.take(engine, { ...options, part: job.part, container }, deadline);
  await awaitPlace(engine, lease, options, session);
  for (const warning of await droppedLimits(engine, lease.id, deadline.signal)) session.onWarning(warning);
  return await use(lease);
}

export async function runIn(lease: RunLease, engine: Engine, job: Job, session: Session): Promise<Exit> {
  const { nonce, deadline } = session;
  const { signal } = deadline;
  const folder = folderOf(job, () => ({ nonce, budgetMs: deadline.remainingMs(), modules: IMAGE_MODULES }));
  await engine.put(lease.id, '/', archive(JOB_DIR, folder), signal);
  const output = await engine.attach(lease.id, signal);
  await lease.endLease();
  const [, , code] = await Promise.all([
    engine.drain(output, signal, demux(session.onOutput, session.onErrorOutput)),
    engine.start(lease.id, signal),
    engine.wait(lease.id, 'removed', signal),
  ]);
  lease.markGone();
  return { code };
}
