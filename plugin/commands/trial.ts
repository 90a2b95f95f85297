/** Runs the editor's draft once. It tells Pandora nothing, remembers nothing, and reports to the editor alone. */
import { chmodSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { Observer } from '../../runner/harvest/observations.ts';
import { EXIT, type ExitCode } from '../exit-code.ts';
import { measure, type Run } from '../measure.ts';
import { recallBaselines } from '../memory/baselines.ts';
import { noMemory } from '../memory/memory.ts';
import { discoveryJson } from '../outputs/discovery-json.ts';
import { removeOlder } from '../outputs/evidence/draft.ts';
import { openStoreFolder } from '../outputs/evidence/run-store.ts';
import { reply } from '../outputs/hand-over/start.ts';
import { faultFindings, testFindings } from '../report/findings.ts';
import { detailsOf } from '../report/run-details.ts';
import type { Task } from '../task/task.ts';
import { PACKAGE_NAME } from '../view/formats/addresses.ts';
import { TRIAL_ID, TRIALS_FOLDER, type TrialProgress, type TrialResult } from '../view/formats/trial.ts';
import type { MonitorArgs } from './monitor-args.ts';
import { scopeFor } from './scope.ts';
import { processDeadline } from './time-limit.ts';

const TICK_MS = 200;
const HEARTBEAT_MS = 5000;
const KEPT_MS = 600_000;
const MAX_LIVE_STEPS = 200;

export async function runTrial(args: MonitorArgs, draft: Task, macro: string): Promise<ExitCode> {
  const [, id, of] = TRIAL_ID.exec(macro) ?? [];
  if (!id || !args.spool) throw new Error('Only the editor starts a trial.');
  removeMacroFiles(args);
  // A kept container would outlast the trial, and its evidence would have no page.
  const task = { ...draft, settings: { ...draft.settings, keep_warm: false, reuse_browser: false, debug: false } };
  const scope = scopeFor(task, processDeadline(task.settings.run_timeout));

  using folder = openStoreFolder(task.roots.debug, TRIALS_FOLDER);
  removeOlder(folder.path, KEPT_MS, (name) => name.includes('.json'));
  const live = new LiveSteps(scope.redactor);
  let written = { at: 0, changes: 0 };
  const write = (more: Partial<TrialProgress> = {}): void => {
    written = { at: Date.now(), changes: live.changes };
    const [path, progress] = [join(folder.path, `${id}.json`), { v: 1, at: written.at, tests: live.tests(), ...more }];
    writeFileSync(`${path}.partial`, JSON.stringify(progress), { mode: 0o640 });
    chmodSync(`${path}.partial`, 0o640);
    renameSync(`${path}.partial`, path);
  };
  write();
  await reply({ json: discoveryJson({ summary: {}, info: [], agents: [] }, { intervalSeconds: 0 }), code: EXIT.ok });

  const stopFile = join(args.spool, 'discovery', `${PACKAGE_NAME}.${id}.stop`);
  const timer = setInterval(() => {
    if (existsSync(stopFile) && !scope.deadline.signal.aborted) scope.deadline.interrupt('its user');
    if (live.changes !== written.changes || Date.now() - written.at > HEARTBEAT_MS) write();
  }, TICK_MS);
  const memory = noMemory(task);
  if (of) memory.baselines = await recallBaselines(memory.state, of);
  await using run = await measure(task, memory, { backend: { urgent: true }, observers: [live.observe] }, scope);
  clearInterval(timer);
  const warnings = [...task.warnings, ...(task.damage ?? [])].map((warning) => scope.redactor.text(warning));
  write({ results: resultsOf(run, live), warnings: [...warnings, ...run.verdicts.warnings] });
  rmSync(stopFile, { force: true });
  return EXIT.ok;
}

/** The steps of each test so far, and the line at which it failed. */
class LiveSteps {
  changes = 0;
  readonly failedLines = new Map<string, number | undefined>();
  readonly #tests = new Map<string, () => TrialProgress['tests'][number]>();
  readonly #redactor: Redactor;

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  readonly observe: Observer = (frame, journal, location) => {
    if (frame.type === 'result') {
      this.failedLines.set(frame.id, frame.result.errors.find((error) => error.location)?.location?.line);
    }
    const test = frame.type === 'begin' || frame.type === 'step' ? journal.tests.get(frame.id) : undefined;
    if (!test) return;
    this.changes++;
    this.#tests.set(`${location} ${test.planned.id}`, () => ({
      title: this.#redactor.line([location || [], test.planned.titles].flat().join(' > '), 200),
      steps: (test.attempts.at(-1)?.steps ?? []).slice(0, MAX_LIVE_STEPS).map(({ title, depth, duration, error }) => ({
        title: this.#redactor.line(title, 200),
        depth,
        ms: duration < 0 ? undefined : duration,
        failed: error !== undefined,
      })),
    }));
  };

  tests(): TrialProgress['tests'] {
    return [...this.#tests.values()].map((test) => test());
  }
}

function resultsOf({ verdicts, endedAtMs: at }: Run, live: LiveSteps): TrialResult[] {
  const { tests, unmeasured, fault } = verdicts;
  const faults = unmeasured.length > 0 || !fault ? unmeasured : [{ title: 'The tests could not run', fault }];
  return [
    ...tests.map((test) => ({
      title: test.title,
      run: { ...testFindings(test, [], []), at },
      details: detailsOf(test),
      screenshot: test.screenshot,
      line: test.suggestion?.line ?? live.failedLines.get(test.id),
      locator: test.suggestion?.locator,
      annotations: test.annotations,
    })),
    ...faults.map(({ title, fault }) => ({ title, run: { ...faultFindings(fault), at } })),
  ];
}

/** Pandora never removes the files in which it hands a task's values over, and a trial's task has a new id each time. */
function removeMacroFiles({ conf, test, cronFile, groupFile, trialFile, field = [], spool = '' }: MonitorArgs): void {
  for (const path of [conf, test, cronFile, groupFile, trialFile, ...field.map((pair) => pair.replace(/^\w+=/, ''))]) {
    if (path?.endsWith('.macro') && dirname(path) === join(spool, 'discovery', 'tmp')) rmSync(path, { force: true });
  }
}
