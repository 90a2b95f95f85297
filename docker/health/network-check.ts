/** Asks whether the container could have reached a host. It sends nothing to anyone but its own resolver. */
import { createSocket } from 'node:dgram';
import { REFUSED, Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { isIP, isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import type { HealthReport } from '../protocol/health.ts';
import { textOf } from './cgroup.ts';

const RESOLVER_MS = 1500;

/** The resolver did its work, and found that there is no such name or record. */
const DENIALS = new Set<unknown>(['ENOTFOUND', 'ENODATA']);

/** `url` is what got no answer, where that is known, and `unresolved` whether the error says that its name did not. */
export async function checkNetwork(url: string | undefined, unresolved: boolean): Promise<HealthReport> {
  const host = url && URL.canParse(url, 'http://-') ? new URL(url, 'http://-').hostname.replace(/^\[|\]$/g, '') : '';
  if (!host) return isOffline() ? { noRoute: '' } : {};

  // Not `dns.lookup`, which cannot be given up on, and would keep the job's program from exiting.
  const resolver = new Resolver({ timeout: RESOLVER_MS, tries: 2 });
  const known = isIP(host) ? [host] : fromHostsFile(host);
  if (known.length === 0 && isOffline()) return { noRoute: '' };
  const askedAtMs = performance.now();
  const [addresses, others] = known.length > 0 ? [known, undefined] : await ask(resolver, host);
  // A resolver that fails at once explains no wait: the test had another way to the site, such as a proxy of its own.
  const explains = unresolved || performance.now() - askedAtMs >= RESOLVER_MS;
  if (addresses === undefined) return others || !explains ? {} : { deadResolver: resolver.getServers().join(', ') };
  const routes = await Promise.all(addresses.map(hasRoute));
  return routes.length > 0 && !routes.includes(true) ? { noRoute: host } : {};
}

/** The host's addresses, or nothing if the resolver failed; and whether it answers for other names. */
async function ask(resolver: Resolver, host: string): Promise<[string[] | undefined, boolean]> {
  // An engine's own resolver knows the names of running containers, and may have nobody to ask for any other.
  const local = host.includes('.') ? [] : [resolver.resolve4(hostname())];
  const queries = [
    resolver.resolve4(host),
    resolver.resolve6(host),
    resolver.resolveNs('.'),
    resolver.resolve4('example.com'),
  ];
  const reply = (query: Promise<string[]>): Promise<string[] | string | undefined> =>
    query.catch(({ code }: NodeJS.ErrnoException) => (DENIALS.has(code) ? [] : code));
  const [v4, v6, ...others] = await Promise.all([...queries, ...local].map(reply));
  // An intranet's resolver refuses outside names, which is an answer. One that refuses the host too serves us no name.
  const isAnswer = (other: typeof v4): boolean => Array.isArray(other) || (other === REFUSED && v4 !== REFUSED);
  // Without its IPv4 addresses, a host would pass for one that has only IPv6.
  return [Array.isArray(v4) ? [...v4, ...(Array.isArray(v6) ? v6 : [])] : undefined, [v6, ...others].some(isAnswer)];
}

function fromHostsFile(host: string): string[] {
  if (/(?:^|\.)localhost$/.test(host)) return ['127.0.0.1'];
  const entries = textOf('/etc/hosts')
    .split('\n')
    .map((line) => line.replace(/#.*/, '').trim().toLowerCase().split(/\s+/));
  return entries.flatMap(([address = '', ...names]) => (names.includes(host) ? address : []));
}

/** Connecting a UDP socket only looks the route up. */
async function hasRoute(address: string): Promise<boolean> {
  const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4');
  try {
    socket.connect(9, address);
    await once(socket, 'connect');
    return socket.address().address === address || !isCutOff(address);
  } catch {
    return false;
  } finally {
    socket.close();
  }
}

/** No interface but loopback has a carrier. */
function isOffline(): boolean {
  return Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal));
}

/** Whether the kernel has asked in vain for the gateway, and no neighbour has answered either, as on a dead bridge. */
function isCutOff(address: string): boolean {
  if (address.startsWith('127.') || isIPv6(address)) return false;
  if (isOffline()) return true;
  const hex = /^\S+\t0{8}\t([0-9A-F]{8})\t/m.exec(textOf('/proc/net/route'))?.[1] ?? '';
  const gateway = Buffer.from(hex, 'hex').reverse().join('.');
  const neighbours = [...textOf('/proc/net/arp').matchAll(/^([\d.]+) +\S+ +0x(\w+)/gm)];
  return neighbours.some(([, ip]) => ip === gateway) && neighbours.every(([, , flags]) => flags === '0');
}
