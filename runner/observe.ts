import { randomBytes } from 'node:crypto';
import pMap from 'p-map';
import { PERMIT, PERMITS, TEST_ID } from '../docker/protocol/permits.ts';
import type { Backend, Runtime } from './backends/backend.ts';
import { type Deadline, outOfTime } from './deadline.ts';
import { Fault } from './fault.ts';
import { FrameReader } from './harvest/frame-reader.ts';
import { Journal } from './harvest/journal.ts';
import type { Execution, Observations, ObservedJob, Observer } from './harvest/observations.ts';
import type { Plan, PlannedJob } from './plan/plan.ts';

/** The frames that one journal keeps may add up to this much, and its event logs to as much again. */
const MAX_JOURNAL_BYTES = 64 * 1024 * 1024;

const LOGS_CUT = 'The pages made too many requests to log, so the last tests lack their page metrics. Split the task.';

/** Runs a plan's jobs on a backend. It never throws: what was measured before a fault still counts. */
export async function observe(
  { jobs, warnings, fault }: Plan,
  backend: Backend,
  deadline: Deadline,
  observers: readonly Observer[] = [],
): Promise<Observations> {
  const unreached = fault ?? (await backend.connect().catch(Fault.from));
  if (unreached) return { jobs: [], warnings: [], fault: unreached };

  const observeJob = async (planned: PlannedJob): Promise<ObservedJob> => {
    try {
      if (deadline.remainingMs() === 0) throw outOfTime(deadline.totalMs, ' before these tests had begun');
      const runtime = await backend.install(planned);
      const ofJob = observers.map(
        (observer): Observer =>
          (frame, journal) =>
            observer(frame, journal, '', planned),
      );
      return { planned, execution: await execute(backend, runtime, deadline, ofJob) };
    } catch (thrown) {
      return { planned, fault: Fault.from(thrown) };
    }
  };
  return { jobs: await pMap(jobs, observeJob, { concurrency: backend.width }), warnings };
}

async function execute(
  backend: Backend,
  { job, ...runtime }: Runtime,
  deadline: Deadline,
  observers: readonly Observer[],
): Promise<Execution> {
  const nonce = randomBytes(16).toString('hex');
  const journal = new Journal();
  const ending: Partial<Execution> = {};
  const listeners = [...observers];
  let [journalBytes, logBytes] = [0, 0];
  let permitting = Promise.resolve();
  // A job that gets no permit gives up, and says why.
  const permit = (id: string): void => {
    permitting = permitting
      .then(() => backend.hand?.(job, { path: `${PERMITS}/${id}${PERMIT}`, content: '' }))
      .catch(() => {});
  };
  const reader = new FrameReader(nonce, (frame, bytes) => {
    // Past the deadline the job is being torn down, which fails tests that the site did not.
    if (deadline.signal.aborted || ending.fault) return;
    try {
      if (frame.type === 'events') logBytes += bytes;
      else if (frame.type !== 'file') journalBytes += bytes;
      // How much the pages do is up to the site, and must not cost the verdicts.
      if (frame.type === 'events' && logBytes > MAX_JOURNAL_BYTES) return void journal.warnings.add(LOGS_CUT);
      if (journalBytes > MAX_JOURNAL_BYTES) throw tooMuch();
      journal.add(frame, performance.now());
      if (frame.type === 'ask' && TEST_ID.test(frame.id)) permit(frame.id);
      for (const listener of listeners) listener(frame, journal);
    } catch (thrown) {
      ending.fault = Fault.from(thrown);
    }
  });

  try {
    const exit = await backend.run(job, {
      nonce,
      deadline,
      onOutput: (chunk) => reader.push(chunk),
      onErrorOutput: (chunk) => reader.addStray(chunk.toString()),
      watch: (listener) => void listeners.push(listener),
      onQueued: (waitedMs) => {
        ending.queuedMs = waitedMs;
      },
      onWarning: (message) => journal.warnings.add(message),
    });
    ending.exitCode = exit.code;
  } catch (thrown) {
    if (!journal.end) ending.fault ??= Fault.from(thrown);
  }
  const endedAtMs = journal.end ? journal.lastFrameAtMs : Math.min(performance.now(), deadline.endsAtMs);
  return { runtime, journal, stray: reader.stray, endedAtMs, totalMs: deadline.totalMs, queuedMs: 0, ...ending };
}

function tooMuch(): Fault {
  return new Fault('script', 'The tests reported more than 64 MB of steps, errors and annotations.', {
    remedy: 'Split the task, or take test.step and annotations out of long loops.',
  });
}
