import { unescape as unescaped } from 'node:querystring';
import { tryOr } from '../../../docker/common/fallbacks.ts';
import { Fault } from '../../fault.ts';

/** Where a repository is. */
export interface Remote {
  scheme: 'https' | 'http' | 'ssh';
  /** An IPv6 address has no brackets. */
  host: string;
  port: number;
  /** As the host wants it: escaped for HTTP, and plain for SSH. */
  path: string;
  /** With no secret in it, so it may be shown. */
  url: string;
  user?: string;
  password?: string;
}

const PORTS = { https: 443, http: 80, ssh: 22 } as const;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?:\/\/|:)/i;
const SCP_LIKE = /^([^\s@/:]+)@([^\s@/:[\]]+|\[[\da-f:.]+\]):(.+)$/is;

/** Whether `text` is meant as the address of a repository, of a kind that we take or not, rather than as a folder. */
export function looksRemote(text: string): boolean {
  return HAS_SCHEME.test(text) || SCP_LIKE.test(text);
}

/** No fault quotes `text`, which may hold a token. */
export function parseRemote(text: string): Remote {
  const [, user, host, scpPath] = SCP_LIKE.exec(text) ?? [];
  const typed = scpPath ? `ssh://${user}@${host}/` : text;
  const url = URL.canParse(typed) && !/\p{Cc}/u.test(text) ? new URL(typed) : undefined;
  const scheme = url?.protocol.slice(0, -1) as Remote['scheme'];
  if (!url || !Object.hasOwn(PORTS, scheme) || !/^[\w[][\w.:\]-]*$/.test(url.hostname)) {
    throw refusal('is not an HTTPS, HTTP or SSH address');
  }
  if (url.search || url.hash) throw refusal('has a ? or # part');

  const overSsh = scheme === 'ssh';
  const path = overSsh ? (scpPath ?? unescaped(url.pathname).replace(/^\/~/, '~')) : url.pathname;
  // The host hands the path to git-upload-pack, which would take it for an option.
  if (overSsh && /^(?:-|\/?$)|\p{Cc}/u.test(path)) throw refusal('names no repository on its host');
  const account = overSsh && url.username ? `${url.username}@` : '';
  return {
    scheme,
    host: url.hostname.toLowerCase().replace(/^\[|\]$/g, ''),
    port: Number(url.port || PORTS[scheme]),
    path,
    url: scpPath ? text : `${scheme}://${account}${url.host}${url.pathname}`,
    user: unescaped(url.username) || undefined,
    password: unescaped(url.password) || undefined,
  };
}

/** `text` with no secret in it, if it is an address that we take. */
export function shownUrl(text: string): string | undefined {
  return tryOr(() => parseRemote(text).url, undefined);
}

function refusal(problem: string): Fault {
  return new Fault('task', `project ${problem}.`, {
    remedy:
      'Give the address that git clone takes, as https://host/team/tests.git or git@host:team/tests.git. A branch goes in project_ref, and a folder in project_path.',
  });
}
