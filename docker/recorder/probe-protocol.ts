/** What the probe in a page and Playwright's worker say to each other. */
import type { LoggedVital } from '../protocol/events.ts';

/** The function through which the probe reports. It takes the function off `window` before the page's scripts run. */
export const PROBE_BINDING = '__pandoraProbe';

/** `window[Symbol.for(SETTLED_KEY)]()` resolves once the probe has reported all that has happened so far. */
export const SETTLED_KEY = 'pandora.settled';

/** A later report of the same measure and `id` replaces an earlier one. */
export type ProbeReport = [measure: LoggedVital['measure'], value: number, id: string, url: string];
