import { explain, Fault } from '../runner/fault.ts';
import { PULL_COMMAND } from './backends/pull-record.ts';
import { EXIT, type ExitCode, HelpShown, UsageError } from './exit-code.ts';
import { protectPrograms } from './installed.ts';
import { flushOutput, print, printError } from './print.ts';
import { VERSION } from './version.ts';

interface Command {
  run(argv: readonly string[]): Promise<ExitCode>;
}

/** Each command is loaded only when it runs: the libraries together cost several times Node's own start. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['audit', () => import('./commands/audit.ts')],
  [PULL_COMMAND, () => import('./commands/background-pull.ts')],
  ['check', () => import('./commands/check.ts')],
  ['detect', () => import('./commands/detect.ts')],
  ['list', () => import('./commands/list.ts')],
  ['password', () => import('./commands/password.ts')],
  ['task-form', () => import('./commands/task-form.ts')],
  ['test', () => import('./commands/test.ts')],
  ['wizard-step', () => import('./commands/wizard-step.ts')],
]);

async function main(argv: readonly string[]): Promise<ExitCode> {
  protectPrograms();
  const [first = '', ...rest] = argv;
  if (first === '--version') {
    print(`${VERSION}\n`);
    return EXIT.ok;
  }
  const load = COMMANDS.get(first);
  return load ? (await load()).run(rest) : (await import('./commands/monitor.ts')).run(argv);
}

function report(thrown: unknown): ExitCode {
  if (thrown instanceof HelpShown) return EXIT.ok;
  if (thrown instanceof UsageError) {
    printError(`${thrown.message}\nRun with --help for the usage.\n`);
    return EXIT.usage;
  }
  printError(`${explain(Fault.from(thrown))}\n`);
  return EXIT.failed;
}

// A Node warning on stderr would cost the whole run in Pandora.
process.removeAllListeners('warning');
// A reader that went away, such as `head`, must not stop the clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

main(process.argv.slice(2))
  .catch(report)
  .then(async (code) => {
    await flushOutput();
    process.exit(code);
  });
