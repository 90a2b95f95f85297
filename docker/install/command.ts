import { spawn } from 'node:child_process';
import { clipStart } from '../protocol/clip.ts';

export interface CommandContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** On the clock of `performance.now()`. */
  endsAtMs: number;
}

export interface Outcome {
  /** How it failed, as in `exit 1`; nothing if it succeeded. */
  failure?: string;
  stdout: string;
  /** The end of stdout and stderr together. */
  output: string;
}

const TAIL_LENGTH = 20_000;

/** A daemon that an install script started may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 500;

/** Runs a program with no shell and no input. It never rejects. */
export function runCommand(
  [program = '', ...args]: readonly string[],
  { cwd, env, endsAtMs }: CommandContext,
): Promise<Outcome> {
  const outcome: Outcome = { stdout: '', output: '' };
  const timeout = Math.max(1, Math.round(endsAtMs - performance.now()));
  const child = spawn(program, args, { cwd, env, timeout, killSignal: 'SIGKILL', stdio: ['ignore', 'pipe', 'pipe'] });
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      outcome.output = clipStart(outcome.output + text, TAIL_LENGTH);
      if (stream === child.stdout) outcome.stdout = clipStart(outcome.stdout + text, TAIL_LENGTH);
    });
  }
  return new Promise((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      resolve({
        ...outcome,
        failure: code === 'ENOENT' ? `the image has no ${program}` : `it does not start: ${code}`,
      }),
    );
    child.on('exit', (code, signal) => {
      const failure = child.killed
        ? 'its time ran out'
        : signal
          ? `killed by ${signal}`
          : code
            ? `exit ${code}`
            : undefined;
      const end = (): void => resolve({ ...outcome, failure });
      child.on('close', end);
      setTimeout(end, LAST_OUTPUT_MS);
    });
  });
}

/** A step of the install that failed. */
export class StepFailure extends Error {
  readonly output: string;

  constructor(command: readonly string[], { failure, output }: Outcome) {
    super(`The install failed (${command.join(' ')}, ${failure})`);
    this.output = output;
  }
}

export async function runStep(command: readonly string[], place: CommandContext): Promise<void> {
  const outcome = await runCommand(command, place);
  if (outcome.failure) throw new StepFailure(command, outcome);
}
