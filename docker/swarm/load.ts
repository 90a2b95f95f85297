import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync } from 'node:zlib';
import { extract } from 'tar-stream';
import { JOB, type JobSpec } from '../protocol/job-spec.ts';
import { type Ending, SECRET_FILES, writeLogLine } from '../protocol/swarm.ts';

/** How long past the deadline the job's program may take to end by itself. */
const OVERRUN_MS = 3000;

/**
 * Unpacks the job from the secrets in `secretsDir`, runs its program, and numbers what that prints. `endsAtMs` is a time
 * of day, since nothing else tells a container how long it has waited for its node.
 */
export async function load(secretsDir: string, endsAtMs: number): Promise<void> {
  let number = 0;
  const print = (line: { text: string } | { ending: Ending }): void => {
    process.stdout.write(writeLogLine({ number: number++, ...line }));
  };
  if (Date.now() >= endsAtMs) return print({ ending: 'late' });

  // The one place that any user of any image may write to.
  const dir = mkdtempSync(join(tmpdir(), 'job'));
  for (const name of [SECRET_FILES.programs, SECRET_FILES.task]) {
    await unpack(readFileSync(join(secretsDir, name)), dir);
  }
  const budgetMs = shortenBudget(join(dir, JOB.spec), endsAtMs - Date.now());
  print({ ending: { code: await runProgram(dir, budgetMs, (text) => print({ text })) } });
}

/** The budget never grows, however far behind this node's clock is. */
function shortenBudget(specPath: string, leftMs: number): number {
  const spec = JSON.parse(readFileSync(specPath, 'utf8')) as JobSpec;
  const budgetMs = Math.min(spec.budgetMs, leftMs);
  writeFileSync(specPath, JSON.stringify({ ...spec, budgetMs }));
  return budgetMs;
}

async function runProgram(dir: string, budgetMs: number, onLine: (line: string) => void): Promise<number> {
  const program = spawn(process.execPath, [join(dir, JOB.program), dir], {
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: Math.max(0, budgetMs) + OVERRUN_MS,
    killSignal: 'SIGKILL',
  });
  process.on('SIGTERM', () => program.kill('SIGTERM'));
  createInterface({ input: program.stdout }).on('line', (line) => line && onLine(line));
  const [code, signal] = (await once(program, 'close')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

/** Makes a payload's entries in `dir`. The image need not have `tar`. */
export async function unpack(payload: Buffer, dir: string): Promise<void> {
  const entries = extract();
  entries.end(brotliDecompressSync(payload));
  for await (const entry of entries) {
    const { name, type, linkname, mode } = entry.header;
    const [path, content] = [join(dir, name), await buffer(entry)];
    if (type === 'directory') mkdirSync(path, { recursive: true });
    else if (linkname) symlinkSync(linkname, path);
    else writeFileSync(path, content, { mode });
  }
}
