import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';
import { Fault } from '../../fault.ts';
import type { GitOptions } from './git.ts';

/** How git reaches a repository, for one `git fetch`. */
export interface Transport extends Disposable {
  /** What git is given as the repository. */
  url: string;
  options: Pick<GitOptions, 'config' | 'env' | 'channel'>;
  /** After a failure in which git printed `stderr`: the fault, if the host was up and said no. */
  refusal(stderr: string): Fault | undefined;
}

/** Opens a transport. It may keep files in `scratch`. */
export type Connect = (scratch: string, signal: AbortSignal) => Promise<Transport>;

/** The repository gave no answer that can be used, and may well give one later. The message is a clause. */
export class HostDown extends Error {}

export const ADDRESS_REMEDY = 'Give project the address that git clone takes, and check that the login may read it.';

const MAX_QUOTE_LENGTH = 400;

/** How git itself and the hosts say that a repository is not there for this login. */
const NO_REPOSITORY = /not appear to be a git repository|not (?:be )?found|cannot find repo|does not exist/i;

/** Git's protocol has no status for a host whose own back end is out, so only its words tell that from a refusal. */
const TRY_LATER =
  /internal (?:server |API )?(?:error|unreachable)|unavailable|not available at this time|try again later|maintenance|timed out|too many|rate limit/i;

/** Where Red Hat, Debian, SUSE and Alpine keep the authorities that the machine trusts. */
const SYSTEM_BUNDLES = [
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** The fault of a host that said no, with the lines in which it said so. `problem` continues "The repository ...". */
export function refusedBy(url: string, problem: string, said: readonly string[], remedy: string): Fault {
  // Hosts frame their messages with rules and empty lines.
  const lines = said.map((line) => line.replace(/^(?:remote:\s*)+/, '').trim()).filter((line) => /\p{L}/u.test(line));
  const words = [...new Set(lines)].join(' ').slice(0, MAX_QUOTE_LENGTH);
  return new Fault('source', `The repository ${url} ${problem}.${words && ` Its host says "${words}"`}`, { remedy });
}

/** The fault of a host that sent a message in place of the repository, unless the message asks for a later try. */
export function refusalIn(url: string, said: string): Fault | undefined {
  if (said.trim() === '' || TRY_LATER.test(said)) return undefined;
  const problem = NO_REPOSITORY.test(said) ? 'is not found on its host' : 'refuses the login';
  return refusedBy(url, problem, said.split('\n'), ADDRESS_REMEDY);
}

/** The task's own authorities and the usual ones. Git and Node trust only the list that they are given, if they get one. */
export async function withUsualAuthorities(certificates: readonly string[]): Promise<string[]> {
  const system = await Promise.any(SYSTEM_BUNDLES.map((path) => readFile(path, 'utf8'))).catch(() => []);
  return [rootCertificates, system, certificates].flat();
}
