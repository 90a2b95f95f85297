/** What the probe in a page and Playwright's worker say to each other. */

/** The function through which the probe reports. It takes the function off `window` before the page's scripts run. */
export const PROBE_BINDING = '__pandoraProbe';

/** `window[Symbol.for(SETTLED_KEY)]()` resolves once the probe has reported all that has happened so far. */
export const SETTLED_KEY = 'pandora.settled';

export const VITALS = ['fcpMs', 'lcpMs', 'cls', 'inpMs'] as const;

export type Vital = (typeof VITALS)[number];

/** A later report of the same measure and `id` replaces an earlier one. */
export type ProbeReport = [measure: Vital | 'loadMs', value: number, id: string, url: string];
