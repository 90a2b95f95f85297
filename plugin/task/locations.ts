import { isIPv6 } from 'node:net';
import { nameKey } from '../../runner/verdict/phases.ts';
import type { Settings } from './settings.ts';

/** Where tests run: one line of `locations`, or the worker of a task that has none. */
export interface Worker {
  /** Empty for a task that names no locations. */
  name: string;
  /** Absent for the engine of this server. What it leaves out, the task's `ssh_*` settings give. */
  ssh?: SshAddress;
}

export interface SshAddress {
  host: string;
  port: number;
  user?: string;
  keyFile?: string;
  fingerprint?: string;
}

const MAX_LOCATIONS = 20;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._()-]{0,39}$/u;
const ADDRESS =
  /^ssh:\/\/(?:(?<user>[^/]+)@)?(?:\[(?<ipv6>.+)\]|(?<host>[\p{L}\p{N}_.-]{1,253}))(?::(?<port>\d+))?\/?$/iu;
const FINGERPRINT = /^SHA256:[A-Za-z0-9+/]{43}$/;
const EXAMPLE = 'as in Madrid = ssh://monitor@host:22 or Here = local';

/** A problem never quotes its line, which may hold a password by mistake. */
export function readLocations({
  locations: text,
  location_mode,
  locations_down,
}: Pick<Settings, 'locations' | 'location_mode' | 'locations_down'>): { lines: Worker[]; problems: string[] } {
  const lines = new Map<string, Worker>();
  const problems: string[] = [];
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(?:#|$)/.test(raw)) continue;
    const refuse = (why: string): number => problems.push(`locations, line ${index + 1}, ${why}.`);
    if (lines.size + problems.length === MAX_LOCATIONS) {
      refuse(`is one too many: a task has at most ${MAX_LOCATIONS}`);
      break;
    }
    const line = readLine(raw.trim());
    if (typeof line === 'string') refuse(line);
    else if (lines.has(keyOf(line.name))) refuse(`repeats the name ${line.name}`);
    else lines.set(keyOf(line.name), line);
  }
  if (problems.length === 0 && location_mode !== 'failover' && lines.size > 0 && locations_down > lines.size)
    problems.push(`locations_down is ${locations_down}, but locations has only ${lines.size}.`);
  return { lines: [...lines.values()], problems };
}

/** A task's locations or, if it names none, its one worker. */
export function workersOf(settings: Settings): Worker[] {
  const { lines } = readLocations(settings);
  const ssh = settings.worker_mode === 'remote' ? { host: settings.ssh_address, port: settings.ssh_port } : undefined;
  return lines.length > 0 ? lines : [{ name: '', ssh }];
}

/** The location, or what is wrong with the line. */
function readLine(text: string): Worker | string {
  const equals = text.indexOf('=');
  const [address = '', ...options] = text
    .slice(equals + 1)
    .trim()
    .split(/\s+/);
  if (equals < 0 || !address) return `must be a name, = and a place, ${EXAMPLE}`;
  const name = text.slice(0, equals).trim().replace(/\s+/g, ' ').normalize();
  if (!NAME.test(name)) return `must start with a name of up to 40 letters, digits, spaces and . _ - ( ), ${EXAMPLE}`;
  if (address.toLowerCase() === 'local')
    return options.length > 0 ? 'has something after local, which takes no key or fingerprint' : { name };

  const { user, ipv6, host = ipv6, port = '22' } = ADDRESS.exec(address)?.groups ?? {};
  if (user?.includes(':')) return 'holds a password: give that in ssh_password or ssh_credential';
  if (!host || (ipv6 && !isIPv6(ipv6))) return `must give local or an ssh:// address, ${EXAMPLE}`;
  if (Number(port) < 1 || Number(port) > 65_535) return 'must give a port from 1 to 65535';

  const ssh: SshAddress = { host: host.toLowerCase(), port: Number(port), user };
  for (const option of options) {
    const [, key = '', value] = /^(key|fingerprint)=(.+)$/i.exec(option) ?? [];
    const field = key.toLowerCase() === 'key' ? 'keyFile' : 'fingerprint';
    if (!value || ssh[field]) return 'may have only key=FILE and fingerprint=SHA256:... after the address, once each';
    if (field === 'fingerprint' && !FINGERPRINT.test(value))
      return 'must give the fingerprint as ssh-keygen -lf prints it: SHA256: and 43 characters';
    ssh[field] = value;
  }
  return { name, ssh };
}

/** Each name gets modules of its own, and Pandora's database may not tell Málaga from Malaga. */
function keyOf(name: string): string {
  return nameKey(name.normalize('NFD').replace(/[\u0300-\u036f]/g, ''));
}
