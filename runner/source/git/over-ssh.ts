import { promisify } from 'node:util';
import type { ClientChannel, ExecOptions } from 'ssh2';
import { clipStart } from '../../../docker/protocol/clip.ts';
import type { Network } from '../../../docker/protocol/job-spec.ts';
import { messageOf } from '../../fault.ts';
import { logIn } from '../../ssh/log-in.ts';
import { type SshTarget, Unreachable } from '../../ssh/target.ts';
import { CHANNEL_FD } from './git.ts';
import type { Remote } from './remote.ts';
import { ADDRESS_REMEDY, type Connect, HostDown, refusalIn, refusedBy } from './transport.ts';
import { tunnel } from './tunnel.ts';

const MAX_STDERR_LENGTH = 1000;

/** Git's protocol begins with a length in four hex digits. */
const SPEAKS_GIT = /^[\da-f]{4}/;

/** Logs in as for a remote worker, with the same pins, and hands git the open channel. The machine needs no ssh client. */
export function overSsh({ url, path }: Remote, target: SshTarget, { proxy, certificates }: Network): Connect {
  const routed: SshTarget = {
    ...target,
    tunnel: proxy && ((signal) => tunnel(proxy, target, { certificates, signal })),
  };
  return async (_scratch, signal) => {
    const { client, socket } = await logIn(routed, signal, () => {}).catch((thrown) => {
      throw thrown instanceof Unreachable ? new HostDown(thrown.message.replace(/\.$/, '')) : thrown;
    });
    const close = (): void => {
      client.end();
      socket.destroy();
    };
    signal.addEventListener('abort', close, { once: true });
    const exec = promisify<string, ExecOptions, ClientChannel>(client.exec.bind(client));
    const command = `git-upload-pack '${path.replaceAll("'", `'\\''`)}'`;
    const channel = await exec(command, { env: { GIT_PROTOCOL: 'version=2' } }).catch((cause) => {
      close();
      const reason = messageOf(cause);
      throw reason === 'Unable to exec'
        ? refusedBy(url, 'lets the login run no git', [], ADDRESS_REMEDY)
        : new HostDown(reason);
    });
    let [said, first] = ['', ''];
    channel.on('error', () => {});
    // Paused, so that the first data waits for git.
    channel.pause().once('data', (chunk: Buffer) => {
      first = chunk.toString('utf8', 0, MAX_STDERR_LENGTH);
    });
    channel.stderr.setEncoding('utf8').on('data', (text: string) => {
      said = clipStart(said + text, MAX_STDERR_LENGTH);
    });
    return {
      url: `fd::${CHANNEL_FD}`,
      options: { channel, env: { GIT_ALLOW_PROTOCOL: 'fd' } },
      refusal: () => (SPEAKS_GIT.test(first) ? undefined : refusalIn(url, `${first}\n${said}`)),
      [Symbol.dispose]: close,
    };
  };
}
