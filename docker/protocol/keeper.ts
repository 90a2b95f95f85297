/** How the runner and a kept container's main process speak. An `exec` would cost a fifth of a reused run's CPU. */

/** The main process of a kept container. It comes with the first job. */
export const KEEPER_PROGRAM = 'keeper.cjs';

/** Tells the keeper that a job has been delivered. Its first job is there before it starts. */
export const JOB_DELIVERED = 'SIGUSR2';

/**
 * Starts the name of the first file of each delivery. Two of them mean that a killed runner's job was never taken: its
 * files are mixed with the new ones, and its signal may still be on the way.
 */
export const DELIVERY_NOTE = 'delivery-';

/** The byte on the container's stdout once the keeper is ready for the next job. */
export const OVER = 0x04;

/**
 * For how long a container is kept. `until-edit` starts cold when the tests' code changes. `across-edits` is for someone
 * who is editing it, and pays for that by reading source maps anew for each stack trace.
 */
export type Reuse = 'until-edit' | 'across-edits';
