import type { InferredOptionTypes } from 'yargs';
import type { Forward } from '../../docker/protocol/job-spec.ts';
import { PACKAGE_MANAGERS } from '../../runner/analysis/discover/project.ts';
import type { PlanFlags } from '../../runner/plan/plan.ts';
import { UsageError } from '../exit-code.ts';
import type { WrittenEntry } from '../task/task-json.ts';
import { VALUE, VALUES } from './command-line.ts';

/** Which tests of a project folder run, and in how many containers. */
export const SELECTION_OPTIONS = {
  file: { ...VALUES, describe: 'Run only this test file of a project' },
  'project-dir': { ...VALUES, describe: "Run only this one of the folder's projects" },
  shards: { ...VALUE, describe: "How many containers share each project's tests" },
} as const;

/** The flags of `test` for a project and the application that it tests. */
export const PROJECT_OPTIONS = {
  ...SELECTION_OPTIONS,
  'package-manager': { ...VALUE, choices: ['auto', ...PACKAGE_MANAGERS], describe: 'What installs the dependencies' },
  'install-flags': { ...VALUE, describe: 'More arguments for the install, as in --install-flags=--ignore-scripts' },
  env: { ...VALUES, describe: 'NAME=value: a variable for the install and the tests' },
  network: { ...VALUE, describe: 'A Docker network to join' },
  'localhost-proxy': { ...VALUES, describe: '[LOCAL_PORT:]SERVICE:PORT: a service that answers as localhost' },
  serve: { type: 'boolean', describe: 'Start the detected dev server when the config has no webServer' },
} as const;

type ProjectArgs = Partial<InferredOptionTypes<typeof PROJECT_OPTIONS>>;

/** The settings that the flags stand for. */
export function projectSettings(args: ProjectArgs): WrittenEntry[] {
  // A blank setting means its default, which here would be every file.
  if (args.file?.some((file) => file.trim() === '')) throw new UsageError('--file is empty.');
  const settings = {
    project_files: args.file?.join('\n'),
    shards: args.shards,
    package_manager: args['package-manager'],
    install_flags: args['install-flags'],
    docker_network: args.network,
  };
  return Object.entries(settings).filter(([, value]) => value !== undefined);
}

/** What the flags ask for that no setting can. */
export function projectFlags(args: ProjectArgs): PlanFlags {
  return { projectDirs: args['project-dir'], serve: args.serve, forwards: args['localhost-proxy']?.map(forwardOf) };
}

export function projectVariables(args: ProjectArgs): Record<string, string> {
  return Object.fromEntries(args.env?.map(variableOf) ?? []);
}

function forwardOf(text: string): Forward {
  const [, local, host, port] = /^(?:(\d+):)?([A-Za-z0-9][\w.-]*):(\d+)$/.exec(text) ?? [];
  const forward = { localPort: Number(local ?? port), host: host ?? '', port: Number(port) };
  if (![forward.localPort, forward.port].every((number) => number >= 1 && number <= 65_535))
    throw new UsageError('--localhost-proxy takes SERVICE:PORT or LOCAL_PORT:SERVICE:PORT, such as web:3000.');
  if (/^(?:localhost$|127\.)/i.test(forward.host) && forward.localPort === forward.port)
    throw new UsageError('--localhost-proxy needs a service other than localhost itself.');
  return forward;
}

function variableOf(text: string): [string, string] {
  const [, name, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new UsageError('--env takes NAME=value, with only letters, digits and _ in the name.');
  return [name, value];
}
