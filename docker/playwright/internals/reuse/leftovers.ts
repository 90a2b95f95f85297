/** Needs Node to open every connection through `net.Socket#connect`, and each TLS client through `tls.connect`. */
import channels from 'node:diagnostics_channel';
import { Server, Socket } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import tls, { type ConnectionOptions, TLSSocket } from 'node:tls';
import { after } from './calls.ts';

/** What a resting process has open: its channels, and its browser. */
const AT_REST = /^(?:Pipe|Process|TTY|Signal)Wrap$/;

/** How often to look whether work on files has ended. */
const MAX_LOOKS = 40;

/** Tracks what the end of a process would have ended: timers, connections, servers, subscriptions and TLS sessions. */
export class Leftovers {
  readonly #endings = new Map<object, () => void>();
  #sessions = new WeakSet<object>();

  constructor() {
    const endings = this.#endings;
    // Node's `fetch` keeps time by one timer that holds no process open, and would not survive its loss.
    after(globalThis, 'setTimeout', (timer: NodeJS.Timeout) =>
      endings.set(timer, () => timer.hasRef() && clearTimeout(timer)),
    );
    after(globalThis, 'setInterval', (timer: NodeJS.Timeout) => endings.set(timer, () => clearInterval(timer)));
    after(Socket.prototype, 'connect', (socket: Socket) => endings.set(socket, () => socket.destroy()));
    after(Server.prototype, 'listen', (server: Server) => endings.set(server, () => server.close()));
    after(channels, 'subscribe', (_, args) =>
      endings.set(args, () => Reflect.apply(channels.unsubscribe, channels, args)),
    );

    // Connection pools outlive a run, and with them the sessions by which a client skips the check of a certificate.
    after(TLSSocket.prototype, 'emit', (_: boolean, [event, session]) => {
      if (event === 'session') this.#sessions.add(session as object);
    });
    const { connect } = tls;
    const withoutOldSession = (arg: ConnectionOptions): ConnectionOptions =>
      arg?.session && !this.#sessions.has(arg.session) ? { ...arg, session: undefined } : arg;
    tls.connect = ((...args: ConnectionOptions[]) =>
      Reflect.apply(connect, tls, args.map(withoutOldSession))) as typeof connect;
  }

  /** Ends them. Returns the kind of anything that is still running. */
  async end(): Promise<string | undefined> {
    for (const end of this.#endings.values()) end();
    this.#endings.clear();
    this.#sessions = new WeakSet();
    // A handle closes at the end of a turn of the event loop, and one under TLS a turn later.
    for (let turn = 0; turn < 3; turn++) await nextTurn();
    const running = (): string | undefined => process.getActiveResourcesInfo().find((kind) => !AT_REST.test(kind));
    for (let look = 0; look < MAX_LOOKS && running(); look++) await sleep(5).then(() => nextTurn());
    return running();
  }
}
