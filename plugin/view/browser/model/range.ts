import { DAY_MS, type Period } from '../../formats/periods.ts';

export const RANGES = {
  '24h': { label: '24 hours', ms: DAY_MS },
  '7d': { label: '7 days', ms: 7 * DAY_MS },
  '30d': { label: '30 days', ms: 30 * DAY_MS },
} as const;

export type Range = keyof typeof RANGES;

export function rangeNamed(name = ''): Range {
  return Object.hasOwn(RANGES, name) ? (name as Range) : '24h';
}

export function periodOf(range: Range, now: number): Period {
  return { from: now - RANGES[range].ms, to: now };
}
