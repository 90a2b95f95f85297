/** A real application to measure: conda-forge's Gitea on SQLite, with a user, a repository and some issues. */
import { join } from 'node:path';
import { capture } from '../command.ts';
import { cachedFolder } from './cache.ts';
import type { DockerCli } from './docker.ts';
import { launchSite, type Site } from './site.ts';

export const GITEA = { user: 'monitor', password: 'correct-horse-9', repository: 'shop', issues: 15 } as const;

const VERSION = '1.25.5';
const PREFIX = '/opt/gitea';

const CONFIG = `WORK_PATH = /tmp/gitea
[server]
HTTP_PORT = 8080
DISABLE_SSH = true
OFFLINE_MODE = true
PUBLIC_URL_DETECTION = auto
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[log]
LEVEL = Warn
[cron.update_checker]
ENABLED = false
`;

/** Gitea refuses to run as root, and writes its keys into its configuration. */
const SERVER = `const { execFileSync } = require('node:child_process');
execFileSync('install', ['-D', '--owner=nobody', 'app.ini', '/tmp/gitea/app.ini']);
execFileSync('chown', ['nobody', '/tmp/gitea']);
const env = { PATH: '${PREFIX}/bin:' + process.env.PATH, HOME: '/tmp/gitea', USER: 'nobody' };
const gitea = (...args) =>
  execFileSync('gitea', ['--config=/tmp/gitea/app.ini', ...args], { env, uid: 65534, gid: 65534, stdio: 'inherit' });
gitea('migrate');
gitea('admin', 'user', 'create', '--username=${GITEA.user}', '--password=${GITEA.password}', '--email=monitor@example.test');
gitea('web');`;

const CONTENT = `const post = async (path, body) => {
  const headers = { 'content-type': 'application/json', authorization: 'Basic ' + btoa('${GITEA.user}:${GITEA.password}') };
  const answer = await fetch('http://127.0.0.1:8080/api/v1' + path, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!answer.ok) throw new Error(path + ': ' + (await answer.text()));
};
await post('/user/repos', { name: '${GITEA.repository}', auto_init: true, readme: 'Default' });
for (let number = 1; number <= ${GITEA.issues}; number++)
  await post('/repos/${GITEA.user}/${GITEA.repository}/issues', { title: 'Order ' + number + ' is late', body: 'It has not come.' });`;

/** Needs `micromamba`, and an engine on this machine. */
export async function launchGitea(docker: DockerCli, image: string, lifetimeSeconds?: number): Promise<Site> {
  const folder = await cachedFolder(`gitea-${VERSION}`, (partial) =>
    capture('micromamba', [
      ...['create', '--quiet', '--yes', '--channel=conda-forge', `gitea=${VERSION}`],
      ...[`--prefix=${join(partial, 'gitea')}`, `--relocate-prefix=${PREFIX}`],
    ]),
  );
  const flags = [`--volume=${join(folder, 'gitea')}:${PREFIX}:ro`];
  const site = await launchSite(docker, image, SERVER, { files: { 'app.ini': CONFIG }, flags, lifetimeSeconds });
  try {
    await docker('exec', site.container, 'node', '--input-type=module', '--eval', CONTENT);
    return site;
  } catch (error) {
    await site.stop();
    throw error;
  }
}
