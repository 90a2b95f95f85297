import { firstFew } from '../../../../docker/common/words.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { RunSettings } from '../inventory/run-settings.ts';
import type { Setting } from '../inventory/runner-settings.ts';
import type { Axis, Finding, Framework, Place } from '../result.ts';
import { INSTEAD_OF_SLEEP } from './a6-waits.ts';
import { counted } from './axis.ts';
import { hardSleeps } from './hard-sleeps.ts';

type Practice = 'retries' | 'parallelism' | 'junit' | 'traces';

const MASKING_RETRIES = 5;

const MISSING: Record<Practice, string> = {
  retries: 'CI does not retry a failed test.',
  parallelism: 'CI is not set to run tests in parallel.',
  junit: 'CI gets no JUnit XML.',
  traces: 'A failure in CI leaves no trace, video or screenshot.',
};

const FIXES: Record<Framework, Record<Practice, string>> = {
  playwright: {
    retries: 'Set retries: process.env.CI ? 1 : 0.',
    parallelism: 'Run with --shard in a matrix, or set workers above 1.',
    junit: "Add ['junit', { outputFile: 'results.xml' }] to reporter.",
    traces: "Set use.trace to 'on-first-retry'.",
  },
  cypress: {
    retries: 'Set retries: { runMode: 1, openMode: 0 }.',
    parallelism: 'Run with --parallel, or split the specs over a matrix.',
    junit: "Set reporter: 'junit'.",
    traces: 'Set video: true, or run with --record.',
  },
  webdriverio: {
    retries: 'Set specFileRetries: process.env.CI ? 1 : 0.',
    parallelism: 'Set maxInstances above 1, or run with --shard.',
    junit: "Add 'junit' to reporters.",
    traces: 'Call browser.saveScreenshot() in afterTest when the test failed.',
  },
  'selenium-webdriver': {
    retries: 'Run Mocha with --retries 1.',
    parallelism: 'Run Mocha with --parallel, or split the files over a matrix.',
    junit: 'Report with mocha-junit-reporter or jest-junit.',
    traces: 'Call driver.takeScreenshot() in afterEach when the test failed.',
  },
};

export function ciAxis(inventory: Inventory): Axis {
  const { runs, pipelines, framework } = inventory;
  const practices = practicesOf(inventory);
  const masking = runs.flatMap(({ retries: { value, at } }): Finding[] => {
    if ((value ?? 0) < MASKING_RETRIES) return [];
    return [
      {
        rule: 'excessive-retries',
        ...at,
        message: `${value} retries hide real failures.`,
        fix: 'Retry once or twice.',
      },
    ];
  });
  const gaps = [...practices].flatMap(([practice, { value, at }]): Finding[] => {
    const fix = FIXES[framework][practice];
    if (value !== null) return value ? [] : [{ rule: `no-${practice}`, ...at, message: MISSING[practice], fix }];
    const message = `The setting for ${practice} cannot be told without running the config.`;
    return [{ rule: 'unreadable-setting', ...at, message, fix: `Write it as a plain value. ${fix}` }];
  });
  const findings = unique([...absence(inventory), ...masking, ...gaps, ...secrets(inventory), ...advice(inventory)]);
  const present = [...practices].flatMap(([practice, { value }]) => (value ? practice : []));
  const retries = runs.flatMap((run) => run.retries.value ?? []);
  return {
    id: 'A8',
    verdict: pipelines.length === 0 || masking.length > 0 ? 'FAIL' : counted(findings).length > 0 ? 'WARN' : 'PASS',
    score: pipelines.length === 0 ? 'no CI' : `${present.length} of ${practices.size} practices`,
    measures: {
      ciFiles: pipelines.length,
      ...Object.fromEntries([...practices].map(([practice, { value }]) => [practice, value])),
      retries: retries.length > 0 ? Math.max(...retries) : null,
    },
    findings,
  };
}

/** A practice is there when any run has it: a smoke job beside the full one need not be sharded. */
function practicesOf({ runs, files, framework }: Inventory): Map<Practice, Setting<boolean, Place>> {
  const screenshots = /webdriver/.test(framework) && files.some((it) => it.takesScreenshots);
  // These runners have no sharding of their own, so CI splits their files over copies of a job.
  const splitByCi = framework === 'cypress' || framework === 'selenium-webdriver';
  const readers: [Practice, (run: RunSettings) => Setting<boolean, Place>][] = [
    ['retries', ({ retries: { at, value } }) => ({ at, value: value === null ? null : value > 0 })],
    ['parallelism', ({ parallel: { at, value }, step }) => ({ at, value: (splitByCi && step?.fansOut) || value })],
    ['junit', ({ junit }) => junit],
    [
      'traces',
      ({ traces: { at, value } }) => ({ at, value: screenshots || (value === null ? null : value !== 'off') }),
    ],
  ];
  return new Map(
    readers.flatMap(([practice, read]) => {
      const settings = runs.map(read);
      const best = settings.find(({ value }) => value) ?? settings.find(({ value }) => value === null) ?? settings[0];
      return best ? [[practice, best]] : [];
    }),
  );
}

function absence({ pipelines: [pipeline], runs }: Inventory): Finding[] {
  const fix = 'Add a CI job that runs the suite on every change.';
  if (!pipeline)
    return [{ rule: 'no-ci', file: 'package.json', line: 1, message: 'The repository has no CI file.', fix }];
  if (runs.some(({ step }) => step)) return [];
  const message = 'No CI step was found that starts the test runner, so only its config was read.';
  return [{ rule: 'suite-not-in-ci', file: pipeline.file, line: 1, message, fix }];
}

function secrets({ pipelines, trackedEnvFiles = [] }: Inventory): Finding[] {
  return [
    ...trackedEnvFiles.map(({ file, line, keys }) => ({
      rule: 'tracked-env-file',
      file,
      line,
      message: `An env file is committed to git${keys.length > 0 ? `, with ${firstFew(keys)}` : ''}.`,
      fix: "Remove it from git, change any secret in it, and use the CI's secret store.",
    })),
    ...pipelines
      .flatMap((pipeline) => pipeline.secrets)
      .map(({ file, line, key }) => ({
        rule: 'hard-coded-secret',
        file,
        line,
        message: `${key} is written into the CI file.`,
        fix: "Change it, and read it from the CI's secret store.",
      })),
  ];
}

function advice({ runs, files, graph, framework, entryPoints }: Inventory): Finding[] {
  const findings: Finding[] = [];
  for (const { traces, browsers, step } of runs) {
    if (traces.value === 'always') {
      const message = 'Traces or videos are recorded for passing tests too.';
      findings.push({ rule: 'traces-always-on', ...traces.at, message, fix: FIXES[framework].traces });
    }
    if (step && browsers.length > 1) {
      const message = `One job runs ${browsers.join(' and ')}.`;
      findings.push({
        rule: 'mixed-browser-job',
        file: step.file,
        line: step.line,
        message,
        fix: 'Give each browser a cell of a matrix.',
      });
    }
  }
  for (const { file, line, code, inSetup } of hardSleeps(files, graph)) {
    if (!inSetup && !entryPoints.includes(file)) continue;
    const message = `${code} in set-up delays every test that follows.`;
    findings.push({ rule: 'sleep-in-setup', file, line, message, fix: INSTEAD_OF_SLEEP[framework] });
  }
  return findings.map((finding) => ({ ...finding, advice: true }));
}

/** Several jobs may share one config. */
function unique(findings: Finding[]): Finding[] {
  return [...new Map(findings.map((it) => [`${it.file}:${it.line} ${it.message}`, it])).values()];
}
