/** What was measured in the browser during one attempt at a test. What could not be measured is absent. */
export type PageReport = Partial<Record<PageMeasure, Reading>>;

export interface Reading {
  value: number;
  /** The first few pages, requests or hosts behind the value. */
  offenders?: string[];
}

export const PAGE_MEASURES = [
  'dnsMs',
  'connectMs',
  'tlsMs',
  'firstByteMs',
  'loadMs',
  'fcpMs',
  'lcpMs',
  'cls',
  'inpMs',
  'requests',
  'failedRequests',
  'consoleErrors',
  'transferredBytes',
  'certificateDays',
] as const;

export type PageMeasure = (typeof PAGE_MEASURES)[number];
