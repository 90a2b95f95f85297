import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Network, ProxySettings } from '../../../docker/protocol/job-spec.ts';
import type { Fault } from '../../fault.ts';
import { addressOf } from '../../ssh/target.ts';
import type { Remote } from './remote.ts';
import { ADDRESS_REMEDY, type Connect, refusedBy, withUsualAuthorities } from './transport.ts';

export interface HttpLogin {
  user: string;
  password: string;
}

/** The login travels in the environment, where no list of processes shows it. */
const CREDENTIAL_HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$LOGIN_USER" "$LOGIN_PASSWORD"; }; f`;

/** Leaves HTTP to git itself. */
export function overHttp({ url }: Remote, login: HttpLogin | undefined, { proxy, certificates }: Network): Connect {
  return async (scratch) => {
    const env: Record<string, string> = { GIT_ALLOW_PROTOCOL: url.startsWith('https:') ? 'https' : 'http:https' };
    const config: Record<string, string> = {};
    if (login) {
      // For this origin alone, so that a redirect to another host gets nothing.
      config[`credential.${new URL(url).origin}.helper`] = CREDENTIAL_HELPER;
      Object.assign(env, { LOGIN_USER: login.user, LOGIN_PASSWORD: login.password });
    }
    if (proxy) Object.assign(env, { all_proxy: proxyUrl(proxy), GIT_HTTP_PROXY_AUTHMETHOD: 'basic' });
    if (certificates) {
      const bundle = join(scratch, 'authorities.pem');
      await writeFile(bundle, (await withUsualAuthorities(certificates)).join('\n'));
      Object.assign(env, { GIT_SSL_CAINFO: bundle, GIT_PROXY_SSL_CAINFO: bundle });
    }
    return { url, options: { env, config }, refusal: (stderr) => refusal(url, stderr), [Symbol.dispose]: () => {} };
  };
}

function proxyUrl({ scheme, host, port, login }: ProxySettings): string {
  const userinfo = login ? `${encodeURIComponent(login).replace('%3A', ':')}@` : '';
  // With the h, names are resolved by the proxy, as a browser has it.
  return `${scheme === 'socks5' ? 'socks5h' : scheme}://${userinfo}${addressOf({ host, port })}`;
}

const LOGIN_REMEDY =
  'Give project_credential a user and a token that may read it, and check that the token has not expired.';

/**
 * Git's words for each way in which a host that is up says no. A host is down if it gave no answer, or one that asks for
 * a later try: 408, 429 or a 5xx. 407 is the proxy's.
 */
const REFUSALS: [said: RegExp, problem: string, remedy: string][] = [
  [/^fatal: could not read (?:Username|Password)/m, 'asks for a login, or redirects to a host that does', LOGIN_REMEDY],
  // Bitbucket answers 410 to a kind of password that it has retired.
  [/^fatal: Authentication failed|returned error: (?:401|403|410)\b/m, 'refuses the login', LOGIN_REMEDY],
  [/^fatal: repository .* not found/m, 'is not found on its host', ADDRESS_REMEDY],
  [/returned error: (?!40[78]|429)([34]\d\d)/, 'is refused with status $1', ADDRESS_REMEDY],
  [
    /unable to update url base from redirection.*redirect: ([^\s?#;]+)/s,
    'redirects to $1, which is probably a sign-in page',
    LOGIN_REMEDY,
  ],
  [/Maximum \(\d+\) redirects followed/, 'redirects for ever, as a sign-in page may', LOGIN_REMEDY],
  [
    /': Protocol .* (?:not supported|disabled)|^fatal: transport .* not allowed/m,
    'redirects to a kind of address that is refused',
    ADDRESS_REMEDY,
  ],
  [
    /is this a git repository\?|dumb http transport|^fatal: invalid server response/m,
    'answers with something other than git, such as a sign-in page',
    ADDRESS_REMEDY,
  ],
];

function refusal(url: string, stderr: string): Fault | undefined {
  const said = stderr.split(/[\r\n]+/).filter((line) => line.startsWith('remote:'));
  for (const [pattern, problem, remedy] of REFUSALS) {
    const found = pattern.exec(stderr);
    const worded = found && problem.replace('$1', () => found[1] ?? '');
    if (worded) return refusedBy(url, worded, said, remedy);
  }
  return undefined;
}
