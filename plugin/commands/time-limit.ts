import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { tryOr } from '../../docker/common/fallbacks.ts';
import { Deadline } from '../../runner/deadline.ts';
import { Fault } from '../../runner/fault.ts';

const UNIT_MS: Record<string, number> = { '': 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The timeout that Pandora gives a new task. */
const PANDORA_LIMIT_MS = 60_000;

const LONGEST_DELIVERY_MS = 60_000;

/** More than clean-up and delivery take together. */
const LONGEST_ENDING_MS = 120_000;

/** The limit in `timeout [OPTION]... DURATION COMMAND`, given that command line; undefined for any other. */
export function timeoutLimitMs([program = '', ...args]: readonly string[]): number | undefined {
  if (basename(program) !== 'timeout') return undefined;
  const takesValue = /^(?:-[a-z]*[ks]|--kill-after|--signal)$/;
  const duration = args.find((arg, index) => !arg.startsWith('-') && !takesValue.test(args[index - 1] ?? ''));
  const [, amount, unit = ''] = /^(\d*\.?\d+|\d+\.)([smhd]?)$/.exec(duration ?? '') ?? [];
  return Number(amount) * (UNIT_MS[unit] ?? 0) || undefined;
}

/** Pandora never tells a plugin its timeout, but starts it under `timeout N`, and discards all output once that fires. */
export function parentLimitMs(): number | undefined {
  return tryOr(() => timeoutLimitMs(readFileSync(`/proc/${process.ppid}/cmdline`, 'utf8').split('\0')), undefined);
}

/** Of the parent's limit, what is kept back for clean-up and delivery. */
export function marginMs(limitMs: number): number {
  return Math.min(6000, Math.max(1500, limitMs * 0.2), limitMs / 2);
}

/** The deadline of a run that began with this process. SIGTERM and SIGINT end the run early, and it still cleans up. */
export function processDeadline(runTimeoutSeconds: number, limitMs = Number.POSITIVE_INFINITY): Deadline {
  const totalMs = Math.min(runTimeoutSeconds * 1000, limitMs - marginMs(limitMs));
  const deadline = new Deadline({
    totalMs,
    spentMs: performance.now(),
    graceMs: limitMs - totalMs - marginMs(limitMs) * 0.4,
  });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => deadline.interrupt(signal));
  // Node would print a stack instead of the result, and leave the container running.
  process.on('uncaughtException', (thrown) => deadline.abort(Fault.from(thrown)));
  // With a connection gone silently and nothing else to wait for, Node would exit with 0 and no result.
  setTimeout(() => {}, totalMs + LONGEST_ENDING_MS);
  return deadline;
}

/** Aborts just before the parent's limit, after which nobody would hear what became of the report. */
export function deliverySignal(): AbortSignal {
  const leftMs = (parentLimitMs() ?? Number.POSITIVE_INFINITY) - performance.now() - 500;
  return AbortSignal.timeout(Math.round(Math.max(100, Math.min(LONGEST_DELIVERY_MS, leftMs))));
}

/** The time by which a run that has been handed over must tell Pandora something, in epoch milliseconds. */
export function replyByMs(): number {
  const limitMs = parentLimitMs() ?? PANDORA_LIMIT_MS;
  return performance.timeOrigin + limitMs - marginMs(limitMs);
}
