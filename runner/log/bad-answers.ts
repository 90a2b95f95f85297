import { hostnameOf } from '../../docker/protocol/addresses.ts';
import { type EventLog, isBad, isNavigation, type LoggedRequest } from '../../docker/protocol/events.ts';

/** Healthy sites lack some of these, as they may an icon, and no test gets its data from one. */
const DECORATION = new Set(['image', 'font', 'media', 'manifest', 'texttrack', 'ping', 'cspviolationreport', 'other']);

/**
 * Every bad answer that came before an attempt failed, whoever asked. A request that got no answer counts if the test
 * itself turned to that host: a tracker that the worker's firewall blocks says nothing of the site.
 */
export function badAnswersIn({ requests, failure }: EventLog): LoggedRequest[] {
  const hosts = new Set(
    requests.filter((request) => request.from === 'test' || isNavigation(request)).map(({ url }) => hostnameOf(url)),
  );
  return requests.filter((request) => {
    if (!failure || !isBad(request) || DECORATION.has(request.type)) return false;
    if ((request.status ?? 0) >= 400) return (request.answeredMs ?? 0) <= failure.atMs;
    return (request.endMs ?? 0) <= failure.atMs && hosts.has(hostnameOf(request.url));
  });
}
