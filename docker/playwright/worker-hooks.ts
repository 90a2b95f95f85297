import { noteSecrets } from '../evidence/secrets.ts';
import { takeSnapshots } from '../evidence/snapshots.ts';
import type { JobOptions } from '../protocol/job-spec.ts';
import { recordEvents } from '../recorder/recorder.ts';
import { announceTimeouts } from './internals/blocked-workers.ts';
import { failOnBadHandshake } from './internals/client-certificates.ts';
import { takeFailureScreenshots } from './internals/failure-screenshot.ts';
import { traceTests } from './internals/forced-trace.ts';
import { capOutput } from './internals/output-cap.ts';
import { keepSteadyTime } from './internals/steady-clock.ts';
import { separateStrayErrors } from './internals/stray-errors.ts';
import { watchForUnawaited } from './internals/unawaited.ts';
import { watchForUndefined } from './internals/unset-variables.ts';

/** The hooks that every worker has, whatever the task's settings. The clock is first, so that the rest see its times. */
export function hookWorker(options: JobOptions): void {
  noteSecrets(options.secretNames);
  keepSteadyTime();
  capOutput();
  recordEvents(options);
  takeFailureScreenshots(options.evidence !== undefined);
  failOnBadHandshake();
  watchForUnawaited();
  watchForUndefined();
  separateStrayErrors();
  announceTimeouts();
  traceTests(options.traced ?? [], !options.secretNames?.length);
  // Last, so that no other hook sees a call while it waits for a snapshot.
  if (options.withoutSnapshots) takeSnapshots(options.withoutSnapshots, options.stepPictures === true);
}
