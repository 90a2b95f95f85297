/** `node job.cjs DIR`: runs the job in DIR and writes all that comes of it to stdout, as frames. */
import { resolve } from 'node:path';
import { runJob } from '../job/run-job.ts';

const dir = resolve(process.argv[2] ?? '.');
const stop = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
// With the runner gone there is nobody to measure for.
process.stdout.on('error', () => stop.abort());

runJob(dir, { output: process.stdout, stop: stop.signal }).then(() => process.stdout.write('', () => process.exit(0)));
