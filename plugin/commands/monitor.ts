/** The command that Pandora runs. */

import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../../runner/fault.ts';
import { runAtLocations } from '../../runner/locations/run-at-locations.ts';
import { planFor } from '../../runner/plan/plan-for.ts';
import { cleanFault } from '../../runner/verdict/judge-job.ts';
import { openLocations } from '../backends/open-locations.ts';
import { EXIT, type ExitCode, HelpShown, UsageError } from '../exit-code.ts';
import { discoveryOutput } from '../outputs/discovery/discovery-output.ts';
import { debugEvidence } from '../outputs/evidence/debug.ts';
import { keepIncidents } from '../outputs/evidence/keep-incidents.ts';
import type { Output } from '../outputs/output.ts';
import { milestones, traceTask } from '../outputs/terminal/milestones.ts';
import { recallPast } from '../report/memory/past.ts';
import { reportFor, scheduleOf } from '../report/report-for.ts';
import { StateStore } from '../state/store.ts';
import { planRequest } from '../task/plan-request.ts';
import { readTask } from '../task/task.ts';
import { type MonitorArgs, monitorArgs } from './monitor-args.ts';
import { projectSettings } from './project-options.ts';
import { scopeFor } from './scope.ts';
import { taskFiles } from './task-options.ts';
import { deliverySignal, parentLimitMs, processDeadline } from './time-limit.ts';

/** A kept container removes itself after this many intervals without a run. */
const IDLE_INTERVALS = 3;

export async function run(argv: readonly string[]): Promise<ExitCode> {
  try {
    return await monitor(monitorArgs(argv));
  } catch (thrown) {
    const forPeople = argv.some((arg) => /^(?:-v?xv?|--xml[_-]mode)$/.test(arg)) || process.stdout.isTTY;
    if (thrown instanceof HelpShown || forPeople) throw thrown;
    return reportUnrun(thrown);
  }
}

async function monitor(args: MonitorArgs): Promise<ExitCode> {
  const output = await outputFor(args);
  const task = await readTask({ ...taskFiles(args, args.task, args.test), flags: projectSettings(args) });
  const scope = scopeFor(task, processDeadline(task.settings.run_timeout, parentLimitMs()), args.verbose);
  const [state, schedule] = [new StateStore(), await scheduleOf(args, output)];
  const [{ redactor }, idleMs] = [scope, IDLE_INTERVALS * schedule.intervalSeconds * 1000];
  traceTask(task, scope);

  using evidence = await debugEvidence(task, scope);
  await using plan = await planFor(task.source, planRequest(task, { projectDirs: args.projectDir, evidence }), scope);
  await using locations = await openLocations(task, { state, idleMs }, scope);
  const past = await recallPast(state, task, plan, redactor);
  const observers = [evidence.observe, milestones(scope.trace)];
  const located = await runAtLocations(plan, locations, {
    ...past.lessons,
    observers,
    redactor,
    files: evidence.files,
  });
  const verdicts = evidence.keep(await past.settle(located));
  const report = await reportFor(verdicts, { task, plan, schedule, state }, scope);
  const kept = keepIncidents(report, { task, verdicts, evidence, redactor });
  const delivered = await output.deliver(kept, deliverySignal(), scope.trace);
  return delivered && !verdicts.fault ? EXIT.ok : EXIT.failed;
}

async function outputFor(args: MonitorArgs): Promise<Output> {
  if (args.xml_mode) return (await import('../outputs/tentacle/tentacle-output.ts')).tentacleOutput(args);
  return discoveryOutput(args);
}

/** Pandora shows an error only if it is Discovery JSON, even one in its own command line. */
async function reportUnrun(thrown: unknown): Promise<ExitCode> {
  const misused = thrown instanceof UsageError;
  const cause = misused ? new Fault('task', thrown.message, { remedy: 'Run with --help for the usage.' }) : thrown;
  const { message, remedy } = cleanFault(Fault.from(cause), new Redactor());
  const report = { summary: { Fault: message, Remedy: remedy }, info: [message, remedy], agents: [] };
  await discoveryOutput({ group: '0', interval: '0' }).deliver(report, deliverySignal(), () => {});
  return misused ? EXIT.usage : EXIT.failed;
}
