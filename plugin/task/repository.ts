import { normalize } from 'node:path';
import { decodeText } from '../../runner/decode-text.ts';
import { Fault } from '../../runner/fault.ts';
import { parseRemote, type Remote } from '../../runner/source/git/remote.ts';
import { readCredential } from './credential.ts';
import type { Settings } from './settings.ts';
import { readKey } from './ssh-target.ts';

/** The git repository that `project` names, and the way in. */
export interface Repository {
  remote: Remote;
  ref: string;
  /** The project's folder, from the repository's root. */
  path: string;
  /** The SSH host's fingerprint, as typed. */
  hostKey: string;
  user?: string;
  /** A token, a password, or the passphrase of `key`. */
  password?: string;
  key?: { path: string; content: Buffer };
}

type Login = Pick<Repository, 'user' | 'password' | 'key'>;

/** What git allows in the name of a ref, less what it would read as an option or a refspec. */
const REF = /^(?![-+/.])(?!.*(?:\.\.|@\{|\/[/.]|[/.]$))[^\p{Cc}\s~^:?*[\\]{0,255}$/u;

export async function readRepository(settings: Settings, keysRoot: string): Promise<Repository> {
  const remote = parseRemote(settings.project);
  const { project_ref: ref } = settings;
  if (!REF.test(ref))
    throw mistake('project_ref is not the name of a branch, a tag or a commit.', 'Give one, such as main.');
  const path = normalize(settings.project_path.replaceAll('\\', '/').replace(/^\/+/, ''));
  if (/^\.(?:\.|git)(?:\/|$)|\0/.test(path)) {
    throw mistake(
      'project_path is not a folder inside the repository.',
      'Give its path from the root, such as tests/e2e.',
    );
  }
  const login = await (remote.scheme === 'ssh' ? sshLogin : httpLogin)(remote, settings, keysRoot);
  return { remote, ref, path, hostKey: settings.project_host_key, ...login };
}

async function sshLogin(remote: Remote, settings: Settings, keysRoot: string): Promise<Login> {
  const stored = settings.project_credential
    ? readCredential(settings.project_credential, 'project_credential')
    : undefined;
  const key = settings.project_key_file
    ? await readKey(keysRoot, settings.project_key_file, 'project_key_file')
    : undefined;
  const password = stored?.password || remote.password;
  if (!password && !key)
    throw mistake('A repository over SSH needs a login.', 'Give project_key_file or project_credential.');
  return { user: remote.user || stored?.user || 'git', password, key };
}

async function httpLogin(remote: Remote, settings: Settings, keysRoot: string): Promise<Login> {
  const { project_credential: credential, project_key_file: file } = settings;
  const given = credential
    ? readCredential(credential, 'project_credential')
    : file
      ? await loginInFile(remote, file, keysRoot)
      : remote;
  const [user, password] = [given.user?.trim() || remote.user, given.password?.trim()];
  if (/\p{Cc}/u.test(`${user}${password}`))
    throw mistake('The login of the repository has a line break.', 'Take it out.');
  // A token may stand alone, in either place.
  return password && user
    ? { user, password }
    : { user: userFor(password || user, remote), password: password || user };
}

/** Most hosts take a token as the password of any user. Bitbucket wants one name for API tokens, and one for the rest. */
function userFor(token: string | undefined, { host }: Remote): string {
  if (token?.startsWith('ATATT')) return 'x-bitbucket-api-token-auth';
  return token?.startsWith('ATCTT') || host === 'bitbucket.org' ? 'x-token-auth' : 'git';
}

/** The file names the host of each login, or any task could have any file of the keys folder sent to a host of its own. */
async function loginInFile({ scheme, host, port, path }: Remote, file: string, keysRoot: string): Promise<Login> {
  const lines = decodeText((await readKey(keysRoot, file, 'project_key_file')).content).split(/\s+/);
  const logins = lines.filter((line) => URL.canParse(line) && /^https?:/i.test(line)).map(parseRemote);
  const login = logins.find(
    (it) => it.user && it.scheme === scheme && it.host === host && it.port === port && isBelow(path, it.path),
  );
  if (login) return login;
  throw mistake(
    `project_key_file has no login for ${scheme}://${host}.`,
    `Write it as a line of .git-credentials: ${scheme}://user:token@${host}. A private key needs an SSH address in project.`,
  );
}

function isBelow(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, '/'));
}

function mistake(message: string, remedy: string): Fault {
  return new Fault('task', message, { remedy });
}
