/** `pandora_playwright test`: a run for people. It remembers nothing and tells Pandora nothing. */
import { existsSync, statSync } from 'node:fs';
import { EXIT, type ExitCode, UsageError } from '../exit-code.ts';
import { checkRunning } from '../loop/check-running.ts';
import { readEnvFile, withEnv } from '../loop/env-file.ts';
import { deploy } from '../loop/gate.ts';
import { releaseKept } from '../loop/manual-run.ts';
import { checkDeployed, findRole, type Role, redeployNotice, roleProject, undeployedFiles } from '../loop/role.ts';
import { runAndJudge } from '../loop/run-and-judge.ts';
import { watchAndRerun } from '../loop/watch.ts';
import { print } from '../print.ts';
import type { Task } from '../task/task.ts';
import { type TestArgs, testArgs } from './test-args.ts';
import { manualRunFor, taskFor } from './test-setup.ts';

export async function run(argv: readonly string[]): Promise<ExitCode> {
  const args = testArgs(argv);
  const role = args.role === undefined ? undefined : findRole(args.path, args.role);
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort(signal));

  if (args.gate) await prepareGate(args, role, stop.signal);
  const passed = args.watch ? await watch(args, role, stop.signal) : await runOnce(args, role, stop.signal);
  return passed ? EXIT.ok : EXIT.failed;
}

/** A deploy is slow, so what is wrong with the task is said before it. */
async function prepareGate(args: TestArgs, role: Role | undefined, stop: AbortSignal): Promise<void> {
  const task = await taskFor(args, role?.tests ?? args.path);
  if (task.fault) throw task.fault;
  const filters = ['project_files', 'project_grep', 'project_names', 'project_config'] as const;
  const filter = filters.find((key) => task.settings[key].trim());
  if (filter) throw new UsageError(`--gate runs the whole suite: take ${filter} out.`);
  if (args.deploy === undefined) return;
  print('Deploying.\n');
  await deploy(args.deploy, stop);
}

async function watch(args: TestArgs, role: Role | undefined, stop: AbortSignal): Promise<boolean> {
  const source = role?.dir ?? args.path;
  if (!existsSync(source)) throw new UsageError(`${source} does not exist, so it cannot be watched.`);
  const isFolder = statSync(source).isDirectory();
  const fields = args.field?.map((field) => field.slice(field.indexOf('=') + 1)) ?? [];
  const watched = {
    folders: isFolder ? [source] : [],
    files: [isFolder ? undefined : source, args.conf, role?.envFile, args.envFile, ...fields].filter(
      (path) => path !== undefined,
    ),
    ours: [args.output, ...(args.report ? [args.report] : [])],
  };
  // An edit of the task may move the run to another worker, and each keeps a container.
  const tasks = new Map<string, Task>();
  const rerun = (cut: AbortSignal): Promise<boolean> => runOnce(args, role, cut, tasks);
  try {
    return await watchAndRerun(watched, rerun, stop, role);
  } finally {
    // On a worker that cannot be reached, the container removes itself once it has idled.
    await Promise.allSettled([...tasks.values()].map(async (task) => releaseKept(manualRunFor(args, task))));
  }
}

/** `ran` holds the task of the latest run on each worker. */
async function runOnce(
  args: TestArgs,
  role: Role | undefined,
  cut: AbortSignal,
  ran = new Map<string, Task>(),
): Promise<boolean> {
  if (role) checkDeployed(role);
  using project = role && roleProject(role);
  let task = await taskFor(args, project?.dir ?? args.path);
  for (const file of [role?.envFile, args.envFile])
    if (file !== undefined) task = withEnv(task, await readEnvFile(file));
  const manualRun = manualRunFor(args, task, cut);

  if (role && ran.size === 0 && !args.serve) await checkRunning(manualRun);
  const undeployed = role && args.deploy === undefined ? undeployedFiles(role) : [];
  if (role && undeployed.length > 0) manualRun.scope.announce?.(redeployNotice(role, undeployed));

  const { worker_mode, ssh_address, ssh_port, locations } = task.settings;
  if (!task.fault) ran.set([worker_mode, ssh_address, ssh_port, locations].join(), task);
  return await runAndJudge(manualRun, args);
}
