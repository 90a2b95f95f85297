import type { Reporter, TestModule } from 'vitest/node';

/** Prints how many tests were tried again because a run of theirs was starved, so that a growing number is seen. */
export const retriesReporter: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]) {
    const tests = modules.flatMap((module) => (module.project.name === 'e2e' ? [...module.children.allTests()] : []));
    if (tests.length === 0) return;
    const repeated = tests.filter((test) => test.diagnostic()?.retryCount);
    console.log(
      `${repeated.length} of ${tests.length} end-to-end tests were tried again because the suite starved a run.`,
    );
    for (const test of repeated) console.log(`  ${test.fullName}`);
  },
};
