/** `node job.cjs DIR`: runs the job in DIR and writes all that comes of it to stdout, as frames. */
import { resolve } from 'node:path';
import { serve } from '../job/run-job.ts';

void serve(resolve(process.argv[2] ?? '.'));
