import type { Axis, AxisId, Finding } from '../result.ts';

export function notApplicable(id: AxisId, reason: string): Axis {
  return { id, verdict: 'n/a', score: reason, measures: {}, findings: [] };
}

/** The findings that a verdict rests on. */
export function counted(findings: Finding[]): Finding[] {
  return findings.filter(({ advice }) => !advice);
}

/** Rounded down to a tenth, so that a share just under a threshold never shows as reaching it. */
export function percent(part: number, whole: number): number {
  return Math.floor((part * 1000) / whole) / 10;
}
