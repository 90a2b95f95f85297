import { execFile } from 'node:child_process';
import { join } from 'node:path';

export const CONTROL_MS = 4000;

/** Loading Playwright on a busy worker can take this long. */
const PROCESS_MS = 20_000;

/**
 * Why `control_url` fails, from where Playwright starts and with its proxy and certificates. Nothing if it answers, or
 * if it could not be asked: that is no evidence for the site.
 */
export function checkControl(
  url: string,
  launch: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<string | undefined> {
  return new Promise((resolve) => {
    const options = { ...launch, timeout: PROCESS_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(process.execPath, [join(__dirname, 'control.cjs')], options, (_, problem) =>
      resolve(problem.slice(0, 300) || undefined),
    );
    child.stdin?.on('error', () => {}).end(url);
  });
}
