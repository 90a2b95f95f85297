import { codeOf, Fault } from '../../../fault.ts';
import type { Trace } from '../../../scope.ts';
import type { SshConnection } from '../../../ssh/handshake.ts';
import { logIn } from '../../../ssh/log-in.ts';
import { accountOf, type SshTarget } from '../../../ssh/target.ts';
import type { EngineLink } from '../connection.ts';
import { reachDocker } from './reach-docker.ts';

export type { SshTarget } from '../../../ssh/target.ts';

const DISCONNECT_MS = 500;

/** Logs in once, and resolves when Docker has answered a ping. `signal` bounds only this opening. */
export async function openSshLink(
  target: SshTarget,
  { signal, trace }: { signal: AbortSignal; trace: Trace },
): Promise<EngineLink> {
  const name = accountOf(target);
  const connection = await logIn(target, signal, trace);
  const { lost, stopWatching } = watch(connection, name);
  const close = (): Promise<void> => {
    stopWatching();
    return disconnect(connection);
  };
  try {
    const { agent, product } = await reachDocker(connection.client, target, { signal, lost, trace });
    return {
      name,
      product,
      agent,
      lost,
      [Symbol.asyncDispose]: () => {
        agent.destroy();
        return close();
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}

function watch({ client, socket }: SshConnection, name: string): { lost: AbortSignal; stopWatching(): void } {
  const controller = new AbortController();
  const onLoss = (cause?: Error): void => {
    const reason = cause ? (codeOf(cause) ?? cause.message) : 'closed by the other side';
    controller.abort(
      new Fault('ssh', `The SSH connection to ${name} was lost (${reason}).`, {
        remedy: 'Check the network, and whether the host or its sshd restarted.',
        cause,
      }),
    );
    socket.destroy();
  };
  const onEnd = (): void => onLoss();
  client.on('error', onLoss).on('end', onEnd).on('close', onEnd);
  if (socket.destroyed) onEnd();
  return {
    lost: controller.signal,
    stopWatching: () => client.off('error', onLoss).off('end', onEnd).off('close', onEnd),
  };
}

/** Sends SSH's disconnect message, so that sshd logs no error, but does not wait for an answer. */
function disconnect({ client, socket }: SshConnection): Promise<void> {
  if (socket.destroyed) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(() => socket.destroy(), DISCONNECT_MS);
    socket.once('finish', () => socket.destroy());
    socket.once('close', () => {
      clearTimeout(timer);
      resolve();
    });
    client.end();
  });
}
