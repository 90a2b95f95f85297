import { type JobContext, runJob } from './run-job.ts';

/** Runs the job in `dir` as this process's whole purpose: its frames go to stdout, and a signal ends it. */
export async function serve(dir: string, context: Pick<JobContext, 'start'> = {}): Promise<never> {
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
  // With the runner gone there is nobody to measure for.
  process.stdout.on('error', () => stop.abort());

  await runJob(dir, { ...context, output: process.stdout, stop: stop.signal });
  await new Promise((flushed) => process.stdout.write('', flushed));
  process.exit(0);
}
