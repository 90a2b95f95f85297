import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { CONTAINER_CODE_MODULE, containerCodeModule } from './scripts/build/container-code.ts';
import { retriesReporter } from './test/support/retries-reporter.ts';
import { TRY_AGAIN } from './test/support/stalls.ts';

const containerCode: Plugin = {
  name: CONTAINER_CODE_MODULE,
  resolveId: (id) => (id === CONTAINER_CODE_MODULE ? `\0${id}` : undefined),
  load: (id) => (id === `\0${CONTAINER_CODE_MODULE}` ? containerCodeModule() : undefined),
};

/** The longest files, which start first so that none is left to run alone at the end. The rest go by their last time, or by size. */
const LONGEST = [
  'real-runs',
  'podman',
  'locations',
  'deadline',
  'queue',
  'install',
  'keep-warm',
  'verdicts',
  'worker-trouble',
  'reuse-browser',
  'faults',
  'network',
];

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      [...LONGEST].reverse().indexOf(basename(moduleId, '.test.ts'));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}

/** A new process for each file would cost more than most files' tests. The set-up file keeps them apart instead. */
const SHARED_WORKERS = { isolate: false, setupFiles: 'test/support/reset.ts' };

export default defineConfig({
  test: {
    reporters: ['default', retriesReporter],
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        plugins: [containerCode],
        test: {
          ...SHARED_WORKERS,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/console/**'],
          // One more than the cores, since the longest file mostly waits.
          maxWorkers: availableParallelism() + 1,
          testTimeout: 60_000,
        },
      },
      {
        plugins: [containerCode],
        test: {
          ...SHARED_WORKERS,
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          globalSetup: 'test/support/global-setup.ts',
          // More than the cores, since at any time some of them only wait for a deadline or an engine.
          maxWorkers: Math.min(8, availableParallelism() + 2),
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          hookTimeout: 300_000,
          setupFiles: [SHARED_WORKERS.setupFiles, 'test/support/starvation.ts'],
          retry: { count: 2, condition: new RegExp(TRY_AGAIN) },
        },
      },
      {
        test: {
          ...SHARED_WORKERS,
          name: 'console',
          include: ['test/console/**/*.test.ts'],
          globalSetup: 'test/support/console/upload.ts',
          // The files share one Discovery thread.
          maxWorkers: 1,
          sequence: { groupOrder: 2 },
          testTimeout: 600_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
