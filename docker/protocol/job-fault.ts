import type { JobEnd } from './frames.ts';

type FaultDescription = NonNullable<JobEnd['fault']>;

/** Ends the job with a fault of ours, which the `end` frame carries to the runner. */
export class JobFault extends Error {
  readonly #described: FaultDescription;

  constructor(kind: FaultDescription['kind'], message: string, remedy: string) {
    super(message);
    this.#described = { kind, message, remedy };
  }

  static describe(thrown: unknown): FaultDescription {
    if (thrown instanceof JobFault) return thrown.#described;
    return {
      kind: 'internal',
      message: `The job's program failed: ${thrown instanceof Error ? thrown.message : String(thrown)}`,
      remedy: 'Run again with -v and report the output as a bug.',
    };
  }
}
