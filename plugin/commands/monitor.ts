/** The command that Pandora runs. */

import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../../runner/fault.ts';
import type { Scope } from '../../runner/scope.ts';
import { cleanFault } from '../../runner/verdict/judge-job.ts';
import { EXIT, type ExitCode, HelpShown, UsageError } from '../exit-code.ts';
import { type MeasureOptions, measure } from '../measure.ts';
import { recall } from '../memory/memory.ts';
import { discoveryJson } from '../outputs/discovery-json.ts';
import { HandOver } from '../outputs/hand-over/hand-over.ts';
import { reply, startRun } from '../outputs/hand-over/start.ts';
import { discoveryOutput, type Output } from '../outputs/output.ts';
import { milestones, traceTask } from '../outputs/terminal/milestones.ts';
import { remember } from '../remember.ts';
import type { Report } from '../report/agent.ts';
import { offHoursReport } from '../report/off-hours.ts';
import { reportFor } from '../report/report-for.ts';
import { readText } from '../task/read-text.ts';
import { scheduleOf } from '../task/schedule.ts';
import { readTask, type Task } from '../task/task.ts';
import { type MonitorArgs, monitorArgs } from './monitor-args.ts';
import { projectSettings } from './project-options.ts';
import { scopeFor } from './scope.ts';
import { taskFiles } from './task-options.ts';
import { deliverySignal, parentLimitMs, processDeadline, replyByMs } from './time-limit.ts';

/** A kept container removes itself after this many intervals without a run. */
const IDLE_INTERVALS = 3;

export async function run(argv: readonly string[]): Promise<ExitCode> {
  try {
    const args = monitorArgs(argv);
    return await (args.spool && !args.replyBy ? startRun(argv, replyByMs()) : monitor(args));
  } catch (thrown) {
    const forPeople = argv.some((arg) => /^(?:-v?xv?|--xml[_-]mode)$/.test(arg)) || process.stdout.isTTY;
    if (thrown instanceof HelpShown || forPeople) throw thrown;
    return reportUnrun(thrown);
  }
}

async function monitor(args: MonitorArgs): Promise<ExitCode> {
  const task = await readTask({ ...taskFiles(args, args.task, args.test), flags: projectSettings(args) });
  const trial = args.trialFile && (await readText(args.trialFile, 'The file of the trial', 1)).trim();
  if (trial) return (await import('./trial.ts')).runTrial(args, task, trial);

  const output = await outputFor(args, task);
  if ((await output.begin?.()) === false) return EXIT.ok;
  const [schedule, scope] = [await scheduleOf(args, output), scopeOf(args, task)];

  const memory = await recall(task, schedule);
  const offHours = offHoursReport(task, memory.task, schedule, Date.now());
  if (offHours) return deliver(await remember(task, memory, offHours), output, scope);

  await using run = await measure(task, memory, optionsOf(args, output, scope), scope);
  const reported = reportFor(run, memory.task, schedule);
  return await deliver(await remember(task, memory, reported, run), output, scope);
}

/** A run that has been handed over is no longer under Pandora's timeout. */
function scopeOf({ replyBy, verbose }: MonitorArgs, task: Task): Scope {
  const scope = scopeFor(
    task,
    processDeadline(task.settings.run_timeout, replyBy ? undefined : parentLimitMs()),
    verbose,
  );
  traceTask(task, scope);
  return scope;
}

function optionsOf({ projectDir }: MonitorArgs, output: Output, { trace }: Scope): MeasureOptions {
  return {
    isMonitoring: true,
    flags: { projectDirs: projectDir },
    backend: { idleMs: IDLE_INTERVALS * output.placement.intervalSeconds * 1000 },
    observers: [milestones(trace)],
    onListed: output.listed?.bind(output),
  };
}

async function deliver(report: Report, output: Output, { trace }: Scope): Promise<ExitCode> {
  for (const { name, alias, modules } of report.agents) trace(`Agent ${name} [${alias}]: ${modules.length} modules`);
  return (await output.deliver(report, deliverySignal(), trace)) && !report.hasFault ? EXIT.ok : EXIT.failed;
}

async function outputFor(args: MonitorArgs, task: Task): Promise<Output> {
  const { spool, replyBy } = args;
  if (spool && replyBy) return new HandOver({ ...args, spool, replyBy }, task);
  if (args.xml_mode) return (await import('../outputs/tentacle/tentacle-output.ts')).tentacleOutput(args);
  return discoveryOutput(args);
}

/** Pandora shows an error only if it is Discovery JSON, even one in its own command line. */
async function reportUnrun(thrown: unknown): Promise<ExitCode> {
  const misused = thrown instanceof UsageError;
  const cause = misused ? new Fault('task', thrown.message, { remedy: 'Run with --help for the usage.' }) : thrown;
  const { message, remedy } = cleanFault(Fault.from(cause), new Redactor());
  const report = { summary: { Fault: message, Remedy: remedy }, info: [message, remedy], agents: [] };
  const code = misused ? EXIT.usage : EXIT.failed;
  await reply({ json: discoveryJson(report, { intervalSeconds: 0 }), code });
  return code;
}
