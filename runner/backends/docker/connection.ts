import { addAbortListener } from 'node:events';
import type { Agent } from 'node:http';
import { addAbortSignal, type Readable } from 'node:stream';
import Docker from 'dockerode';
import { codeOf, Fault, messageOf } from '../../fault.ts';
import type { Trace } from '../../scope.ts';
import { localSocket, type Product, productAt } from './sockets.ts';

/** A way to a Docker engine on another host. It stays usable until it is disposed, so that clean-up can use it. */
export interface EngineLink extends AsyncDisposable {
  /** For messages: `user@host`. */
  name: string;
  product: Product;
  /** Carries every request to the engine, whatever host or socket path the request names. */
  agent: Agent;
  /** Aborts with a `Fault` of kind `ssh` when the connection drops, before any open request fails. */
  lost: AbortSignal;
}

/** The engine understood a request and said no. */
export class EngineRefusal extends Fault {
  readonly status: number;
  /** The engine's own words. */
  readonly reason: string;

  constructor(engine: Pick<Connection, 'product' | 'name'>, command: string, status: number, reason: string) {
    super('engine', `${engine.product} on ${engine.name} refused "${command}": ${reason}`, {
      remedy: "Check the task's settings, and the engine's log.",
    });
    this.status = status;
    this.reason = reason;
  }
}

/** Whether `thrown` is a refusal with one of these HTTP statuses. */
export function refused(thrown: unknown, ...statuses: number[]): thrown is EngineRefusal {
  return thrown instanceof EngineRefusal && statuses.includes(thrown.status);
}

/** Whether a container could not be created because another has its name. Podman has no status of its own for that. */
export function nameTaken(thrown: unknown): boolean {
  return refused(thrown, 409) || (refused(thrown, 500) && /name .*is already in use/.test(thrown.reason));
}

/** The way to an engine's API, here or over a link. Every request is traced, bounded, and fails as a `Fault`. */
export class Connection implements AsyncDisposable {
  /** For messages. */
  readonly name: string;
  readonly product: Product;
  readonly #docker: Docker;
  readonly #trace: Trace;
  readonly #link?: EngineLink;

  constructor(trace: Trace, link?: EngineLink) {
    this.name = link?.name ?? 'this server';
    const address = process.env.DOCKER_HOST || `unix://${localSocket()}`;
    this.product = link?.product ?? productAt(address.replace(/^unix:\/\//, ''));
    this.#docker = link ? overLink(link) : local(address);
    this.#trace = trace;
    this.#link = link;
  }

  /** Makes a request. `command` is the equivalent Docker command line, for the trace. */
  async request<T>(
    command: string,
    signal: AbortSignal,
    send: (docker: Docker, abortSignal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    this.#trace(`${this.#link ? 'ssh$' : '$'} docker ${command}`);
    return this.#bounded(command, signal, (abortSignal) => send(this.#docker, abortSignal));
  }

  /** Reads a stream that a request returned, to its end or until there is `enough`. */
  drain(
    stream: Readable,
    signal: AbortSignal,
    onChunk: (chunk: Buffer) => void,
    enough?: () => boolean,
  ): Promise<void> {
    return this.#bounded('attach', signal, async (abortSignal) => {
      for await (const chunk of addAbortSignal(abortSignal, stream)) {
        onChunk(chunk as Buffer);
        if (enough?.()) return;
      }
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#link?.[Symbol.asyncDispose]();
  }

  /** Not every dockerode call passes a signal on, so the wait itself is abandoned too. */
  async #bounded<T>(command: string, signal: AbortSignal, work: (abortSignal: AbortSignal) => Promise<T>): Promise<T> {
    const stops = this.#link ? [signal, this.#link.lost] : [signal];
    const stopped = AbortSignal.any(stops);
    try {
      stopped.throwIfAborted();
      return await new Promise<T>((resolve, reject) => {
        const listener = addAbortListener(stopped, reject);
        work(stopped)
          .then(resolve, reject)
          .finally(() => listener[Symbol.dispose]());
      });
    } catch (thrown) {
      // Asking `stops` also keeps them alive: Node 20 collects a timeout signal that only `AbortSignal.any` refers to.
      const reason = stops.find((stop) => stop.aborted)?.reason as unknown;
      throw reason instanceof Fault ? reason : this.#faultFor(reason ?? thrown, command);
    }
  }

  #faultFor(cause: unknown, command: string): Fault {
    if (cause instanceof Fault) return cause;
    const { statusCode, json } = cause as { statusCode?: number; json?: { message?: string } };
    if (statusCode)
      return new EngineRefusal(
        this,
        command.split(' ')[0] ?? '',
        statusCode,
        json?.message ??
          messageOf(cause)
            .replace(/^\(HTTP code \d+\) .*? - /, '')
            .trim(),
      );
    if (codeOf(cause) === 'EACCES') {
      return new Fault('engine', `This user may not use ${this.product} on ${this.name}: ${messageOf(cause)}.`, {
        remedy: `Run as root, or ${this.product === 'Docker' ? 'add the user to the docker group' : "use the user's own Podman"}.`,
        cause,
      });
    }
    return new Fault('engine', `${this.product} on ${this.name} does not answer: ${messageOf(cause)}.`, {
      remedy: this.#link
        ? `Start ${this.product} there.`
        : "Start Docker or Podman's socket (systemctl enable --now podman.socket), or point DOCKER_HOST at it.",
      cause,
    });
  }
}

function local(address: string): Docker {
  const remedy = 'Use unix:// or tcp:// there; for SSH, set worker_mode to remote.';
  if (address.startsWith('ssh:')) throw new Fault('engine', 'DOCKER_HOST names an SSH host.', { remedy });
  try {
    return new Docker(/^unix:\/\/./.test(address) ? { socketPath: address.slice('unix://'.length) } : {});
  } catch (cause) {
    throw new Fault('engine', `DOCKER_HOST or DOCKER_CERT_PATH cannot be used: ${messageOf(cause)}.`, {
      remedy,
      cause,
    });
  }
}

/** Each key is given, since dockerode fills the absent ones from this machine's DOCKER_* variables. */
function overLink({ agent }: EngineLink): Docker {
  const unset = { ca: undefined, cert: undefined, key: undefined, timeout: undefined };
  return new Docker({
    ...unset,
    protocol: 'http',
    host: 'docker',
    port: 80,
    pathPrefix: '/',
    agent,
  } as Docker.DockerOptions);
}
