import { isIP } from 'node:net';
import { sumOf } from '../../docker/common/lists.ts';
import { hostnameOf, hostOf } from '../../docker/protocol/addresses.ts';
import { countsOf, type EventLog, isNavigation, type LoggedRequest } from '../../docker/protocol/events.ts';
import type { PageMeasure, PageReport } from '../../docker/protocol/page-report.ts';

const MAX_OFFENDERS = 5;

/** A proxy, Playwright's own for client certificates too, answers with these when it cannot reach the site. */
const GATEWAY_ERRORS = [502, 503, 504];

type Values = Partial<Record<PageMeasure, number>>;

/** The page metrics of an attempt. Nothing if it had no browser and no answer to a request of its own. */
export function pageReportOf(log: EventLog): PageReport | undefined {
  const pages = log.browser ? browserReport(log) : undefined;
  // Where a page was loaded the figures are its own, and a call that only prepares the test must not mix in.
  const calls = pages?.requests?.value ? undefined : apiReport(log.requests.filter(({ from }) => from === 'test'));
  return (pages ?? calls) && { ...pages, ...calls };
}

function browserReport(log: EventLog): PageReport {
  const { errors, omitted, vitals } = log;
  const requests = log.requests.filter(({ from }) => from !== 'test');
  const total = (count: 'requests' | 'failedRequests' | 'bytes'): number =>
    requests.reduce((sum, request) => sum + countsOf(request)[count], omitted[count]);
  const failures = requests
    .filter((request) => countsOf(request).failedRequests)
    .map(({ status = 0, failure, method, url }) => `${status >= 400 ? status : failure} ${method} ${url}`);
  const report: PageReport = {
    ...readingsOf({
      ...firstNavigationTimes(log),
      transferredBytes: knowsBytes(requests) ? total('bytes') : undefined,
    }),
    requests: { value: total('requests') },
    failedRequests: { value: total('failedRequests'), offenders: offendersOf(failures) },
    consoleErrors: { value: errors.length + omitted.errors, offenders: offendersOf(errors.map(({ text }) => text)) },
  };
  // The hosts that were reached with client certificates show none, and one of theirs may be the first to expire.
  if (!requests.some(({ via }) => via === 'client-certificates')) Object.assign(report, certificateDays(requests));
  for (const { measure, value, url } of vitals) {
    if (measure !== 'loadMs' && value > (report[measure]?.value ?? -1))
      report[measure] = { value, offenders: value > 0 ? [url] : [] };
  }
  return report;
}

function apiReport(requests: readonly LoggedRequest[]): PageReport | undefined {
  const hops = requests.slice(0, 1);
  for (const request of requests) if (request.redirectedFrom === hops.at(-1)?.id) hops.push(request);
  const answeredMs = hops.findLast((hop) => hop.answeredMs !== undefined)?.answeredMs;
  const firstByteMs = answeredMs === undefined ? undefined : answeredMs - (hops[0]?.startMs ?? 0);
  const report = { ...readingsOf({ firstByteMs }), ...certificateDays(requests) };
  return Object.keys(report).length > 0 ? report : undefined;
}

/** The times of the first navigation that got an answer, less those that something between page and site would falsify. */
function firstNavigationTimes({ requests, vitals, browser }: EventLog): Values {
  const documents = requests.filter((request) => isNavigation(request) && request.status && !request.location);
  const first = documents.find(({ routed, url }) => !routed && url.startsWith('http'));
  if (!first || (first.via && GATEWAY_ERRORS.includes(first.status ?? 0))) return {};

  const leftAtMs = documents.find(({ id, page }) => id > first.id && page === first.page)?.answeredMs;
  const loadMs = vitals.find(
    ({ measure, page, atMs }) =>
      measure === 'loadMs' && page === first.page && atMs >= first.startMs && atMs <= (leftAtMs ?? atMs),
  )?.value;
  if (first.servedBy) return { loadMs };

  const hops = [first];
  for (const request of requests.toReversed()) if (request.id === hops[0]?.redirectedFrom) hops.unshift(request);
  const { redirects = hops.length > 1 ? undefined : 0, firstByte } = first.timing ?? {};
  const firstByteMs = redirects === undefined || firstByte === undefined ? undefined : redirects + firstByte;
  // WebKit's redirects carry no timing, so a sum over them would leave their connections out.
  return { loadMs, firstByteMs, ...(browser === 'webkit' && hops.length > 1 ? {} : stagesOf(hops, first.via)) };
}

/** Each stage added up over the redirects. Behind a proxy the browser resolves nothing, and connects only to that. */
function stagesOf(hops: readonly LoggedRequest[], via: LoggedRequest['via']): Values {
  const total = (of: readonly LoggedRequest[], stage: 'dns' | 'connect' | 'tls'): number | undefined =>
    sumOf(of, ({ timing }) => timing?.[stage] ?? 0) || undefined;
  const direct = via ? [] : hops;
  const named = direct.filter(({ url }) => !isIP(hostnameOf(url)));
  return {
    dnsMs: total(named, 'dns'),
    connectMs: total(direct, 'connect'),
    tlsMs: via === 'client-certificates' ? undefined : total(hops, 'tls'),
  };
}

function knowsBytes(requests: readonly LoggedRequest[]): boolean {
  // Not every browser, nor every Playwright, tells what a service worker fetches.
  const hidesWorker =
    requests.some(({ servedBy }) => servedBy === 'worker') && !requests.some(({ from }) => from === 'worker');
  const isPartial = requests.some(({ bytes, routed }) => bytes === -1 || routed === 'refetched');
  return !hidesWorker && !isPartial && requests.some(({ bytes }) => bytes !== undefined);
}

/** The days left to the first of the hosts' certificates to expire. */
function certificateDays(requests: readonly LoggedRequest[]): PageReport {
  const hosts = requests
    .flatMap(({ url, certificate }) => (certificate ? { host: hostOf(url), days: certificate.daysLeft } : []))
    .sort((a, b) => a.days - b.days);
  const offenders = offendersOf(hosts.map(({ host, days }) => `${host}: ${days} days`));
  return hosts[0] ? { certificateDays: { value: hosts[0].days, offenders } } : {};
}

function readingsOf(values: Values): PageReport {
  const known = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(known.map(([measure, value]) => [measure, { value }]));
}

function offendersOf(offenders: readonly string[]): string[] {
  return [...new Set(offenders)].slice(0, MAX_OFFENDERS);
}
