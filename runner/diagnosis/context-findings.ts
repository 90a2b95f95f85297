/** What has changed behind the site since the good runs: its certificates, addresses and code, and the test's own text. */
import { hostOf } from '../../docker/protocol/addresses.ts';
import type { EventLog, LoggedRequest } from '../../docker/protocol/events.ts';
import { shortId } from '../source/source.ts';
import type { Edition, GoodRuns } from './baseline.ts';
import { type Fact, originFacts, realRequests } from './facts.ts';
import type { Finding } from './finding.ts';
import type { Site } from './site.ts';

export function contextFindings(log: EventLog, site: Site, good: GoodRuns): Finding[] {
  const requests = realRequests(log).filter(({ url }) => site.owns(url));
  const present = new Set(requests.flatMap((request) => Object.values(originFacts(request)).map(String)));
  const formerly = (fact?: Fact): string | undefined => {
    const before = fact && good.replaced(fact);
    return fact && !present.has(String([fact[0], before])) ? before : undefined;
  };
  const ofServers = requests.flatMap((request): Finding[] => {
    const [{ ip, issuer, expiry }, host] = [originFacts(request), hostOf(request.url)];
    const moved = formerly(ip) ? [context(`${host} has moved from ${formerly(ip)} to ${ip?.[1]}`)] : [];
    if (formerly(issuer) === undefined)
      return formerly(expiry) ? [...moved, context(`${host} has a new certificate`)] : moved;
    const text = `${host} has a new certificate, from "${issuer?.[1]}" instead of "${formerly(issuer)}"`;
    return [{ rank: 'issuer', text, key: `tls ${host}`, cause: 'tls' }, ...moved];
  });
  const rebuilt = requests.filter((request) => formerly(originFacts(request).version));
  return [...ofServers, ...newVersions(rebuilt, site)];
}

export function editFindings(before: Edition | undefined, now: Edition | undefined): Finding[] {
  if (!before || !now || before.fingerprint === now.fingerprint) return [];
  const isNewCommit = before.commit && now.commit && before.commit !== now.commit;
  return [
    context(
      isNewCommit
        ? `the test is at commit ${shortId(now.commit ?? '')} instead of ${shortId(before.commit ?? '')}`
        : 'the test has been edited',
    ),
  ];
}

/** One finding for them all, which names a script if there is one. */
function newVersions(requests: LoggedRequest[], site: Site): Finding[] {
  const first = requests.find(({ type }) => type === 'script') ?? requests[0];
  const others = new Set(requests.map(({ url }) => url)).size - 1;
  if (!first) return [];
  const more =
    others > 0 ? ` and ${others} more ${others === 1 ? 'file' : 'files'} have new versions` : ' has a new version';
  return [context(site.name(first) + more)];
}

function context(text: string): Finding {
  return { rank: 'context', text, key: text };
}
