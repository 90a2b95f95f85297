import { type Agent, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'ssh2';
import type { Trace } from '../../../scope.ts';
import type { SshTarget } from '../../../ssh/target.ts';
import { DOCKER_SOCKET, PODMAN_SOCKET, type Product, rootlessPodmanSocket } from '../sockets.ts';
import { ChannelAgent } from './channel-agent.ts';
import { type FailedDial, noEngine } from './no-engine.ts';
import { type CommandEnd, dialStdio, forwardedSocket, stopReplyDelays, type Transport, userId } from './transports.ts';

export interface EngineRoute {
  agent: Agent;
  product: Product;
}

const PING_TIMEOUT_MS = 15_000;
/** A command's exit status and the end of its stderr may come a moment after its stdout has closed. */
const EXIT_STATUS_MS = 1000;
const USER_ID_MS = 3000;

/** An agent over the first transport through which an engine answers a ping. Docker's come before Podman's. */
export async function reachDocker(
  client: Client,
  target: SshTarget,
  { signal, lost, trace }: { signal: AbortSignal; lost: AbortSignal; trace: Trace },
): Promise<EngineRoute> {
  const attempt = async (transport: Transport): Promise<EngineRoute | Error> => {
    const agent = new ChannelAgent(transport, lost);
    const answer = await ping(agent, signal);
    trace(`The engine through ${transport.name}: ${answer instanceof Error ? answer.message : 'answers'}`);
    if (!(answer instanceof Error)) return { agent, product: answer };
    agent.destroy();
    signal.throwIfAborted();
    lost.throwIfAborted();
    return answer;
  };
  const forward = async (path: string): Promise<EngineRoute | undefined> => {
    const outcome = await attempt(forwardedSocket(client, path));
    return outcome instanceof Error ? undefined : outcome;
  };
  const forwardRootless = async (): Promise<EngineRoute | undefined> => {
    const uid = await Promise.race([userId(client), sleep(USER_ID_MS, undefined, { ref: false })]);
    return uid ? forward(rootlessPodmanSocket(uid)) : undefined;
  };
  const failures: Partial<Record<Product, Promise<FailedDial>>> = {};
  const dial = async (product: Product): Promise<EngineRoute | undefined> => {
    let onEnd: (end: CommandEnd) => void = () => {};
    const ended = new Promise<CommandEnd>((resolve) => {
      onEnd = resolve;
    });
    const outcome = await attempt(dialStdio(client, product, onEnd));
    if (!(outcome instanceof Error)) return outcome;
    const lastWords = Promise.race([ended, sleep(EXIT_STATUS_MS, { stderr: '' }, { ref: false })]);
    failures[product] = lastWords.then((end) => ({ ...end, cause: outcome }));
    return undefined;
  };

  lost.throwIfAborted();
  stopReplyDelays(client);
  const reached =
    (await forward(DOCKER_SOCKET)) ??
    (await dial('Docker')) ??
    (await forward(PODMAN_SOCKET)) ??
    (await forwardRootless()) ??
    (await dial('Podman'));
  if (reached) return reached;
  throw noEngine(target, (await failures.Docker) as FailedDial, (await failures.Podman) as FailedDial);
}

/** Resolves with who answered, or with what went wrong. */
function ping(agent: Agent, signal: AbortSignal): Promise<Product | Error> {
  return new Promise((resolve) => {
    const request = get({ agent, path: '/_ping', signal }, (response) => {
      const { statusCode, headers } = response;
      const product = 'libpod-api-version' in headers ? 'Podman' : 'Docker';
      response.on('error', resolve).resume();
      response.on('end', () => resolve(statusCode === 200 ? product : new Error(`HTTP status ${statusCode}`)));
    });
    const timer = setTimeout(
      () => request.destroy(new Error(`no answer in ${PING_TIMEOUT_MS / 1000} s`)),
      PING_TIMEOUT_MS,
    );
    request.on('error', resolve).on('close', () => clearTimeout(timer));
  });
}
