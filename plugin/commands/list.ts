import { describeProject, listedProject } from '../../runner/analysis/discover/describe.ts';
import { discover } from '../../runner/analysis/discover/discover.ts';
import { MAX_SHARDS, planRuns, selectProjects } from '../../runner/analysis/discover/plan.ts';
import { EXIT, type ExitCode, UsageError } from '../exit-code.ts';
import { parse, VALUE, VALUES } from './command-line.ts';
import { folderOf, passCommandLine, printJson, printLines } from './static-pass.ts';

export async function run(argv: readonly string[]): Promise<ExitCode> {
  const args = parse(
    passCommandLine('list', 'Shows the Playwright projects of a folder, and their test files.').options({
      shards: { ...VALUE, describe: 'Show the containers of a run with this many shards' },
      file: { ...VALUES, describe: 'Show the containers of a run of this file' },
      'project-dir': { ...VALUES, describe: 'Show only this project' },
    }),
    argv,
  );
  const dir = folderOf(args);
  const shards = args.shards === undefined ? undefined : shardCount(args.shards);

  const discovery = discover(dir);
  const selected = selectProjects(discovery, args.projectDir);
  const plan = shards || args.file ? planRuns(selected, { shards, files: args.file }) : undefined;
  const projects = selected.map((project) => listedProject(project, plan));

  const { notes } = discovery;
  if (args.json) printJson(notes.length > 0 ? { projects, notes } : { projects });
  else {
    const lines = projects.flatMap((project) => ['', ...describeProject(project)]).slice(1);
    if (projects.length === 0) lines.push(`No folder under ${dir} holds a playwright.config file.`);
    printLines([...lines, ...notes.map((note) => `Note: ${note}`)]);
  }
  return EXIT.ok;
}

function shardCount(text: string): number {
  const shards = /^\d+$/.test(text) ? Number(text) : 0;
  if (shards < 1 || shards > MAX_SHARDS) throw new UsageError(`--shards takes a whole number from 1 to ${MAX_SHARDS}.`);
  return shards;
}
