/** On a swamped machine a container may be starved of CPU. The run then warns, and leaves its times out. */

export const TRY_AGAIN = 'A run of this test was starved of CPU by other work.';

export const STARVED = /container was starved of CPU/;

export function wasStalled({ info }: { info: string }): boolean {
  return STARVED.test(info);
}

/** A run's `info` but for those warnings. */
export function infoOf({ info }: { info: string }): string {
  return info
    .split('\n')
    .filter((line) => !STARVED.test(line))
    .join('\n');
}
