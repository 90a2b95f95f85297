/**
 * Needs Playwright's client to send every call through `_connection.sendMessageToServer`, and to list what the calls
 * have made in `_connection._objects`. Without those, nothing is known to be clean.
 */
import { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { before } from './calls.ts';

/** The functions of `fs` that take no path, or change nothing. Every other one is taken to change its path. */
const NO_WRITE =
  /^(?:access|exists|l?stat|read|realpath|opendir|openAsBlob|glob|createReadStream|close|f[a-z]|write(?:v|Sync|vSync)?$|[A-Z_])/;

/** Playwright marks a browser's folder with this once it has checked the browser's libraries. */
const PLAYWRIGHT_MARKER = 'DEPENDENCIES_VALIDATED';

/** The calls that an object which outlasts the run may get. None changes it, and only we open a CDP session. */
const KNOWN_CALL =
  /^(?:Playwright\.newRequest|BrowserType\.launch|Browser\.(?:newContext|newBrowserCDPSession|close)|LocalUtils\.\w+|\w+\.(?:updateSubscription|__waitInfo__|waitForEventInfo))$/;

/** An argument of a program that the main process may start: a worker, a browser, or the check of a browser's libraries. */
const KNOWN_PROGRAM = /\/spare-worker\.cjs$|^--?[a-z-]+-pipe$|^ldd$/;

/** The keys that paste, with any modifier. */
const PASTE_KEY = /(?:^|\+)(?:(?:Key)?V|Insert|Paste)$/i;

interface RemoteObject {
  _type: string;
  _guid: string;
}

interface Connection {
  _objects?: Map<string, RemoteObject>;
  sendMessageToServer?: unknown;
}

type Call = [object: RemoteObject, method: string, params?: { key?: string; button?: string; permissions?: string[] }];

/** Notes what a run does outside its own process: the files that it writes, and what it asks of Playwright's browser. */
export class SideEffects {
  /** The first thing that was not known to end with the run. */
  obstacle?: string;
  readonly #written = new Set<string>();
  /** Playwright's objects that outlast a run. */
  readonly #lasting = new Set<unknown>();
  #connection?: Connection;

  /** Make it before Playwright is loaded, which takes copies of the functions of `fs`. */
  constructor() {
    for (const owner of [fs, fs.promises])
      for (const name of Object.keys(owner).filter((key) => !NO_WRITE.test(key)))
        before(owner, name, (args) => this.#noteWrites(name, args));
  }

  /** For the main process. What a `webServer` or any other program writes cannot be seen. */
  watchPrograms(): void {
    before(ChildProcess.prototype, 'spawn', ([options]) => {
      const { args } = options as { args: string[] };
      if (!args.some((arg) => KNOWN_PROGRAM.test(arg)))
        this.obstacle ??= 'the config starts a program, such as a webServer';
    });
  }

  watchCalls({ _connection: connection }: { _connection?: Connection }): void {
    if (!(connection?._objects instanceof Map) || !connection.sendMessageToServer) {
      this.obstacle = 'this version of Playwright does not show what its browser is asked';
      return;
    }
    this.#connection = connection;
    for (const object of connection._objects.values()) this.#lasting.add(object);
    before(connection, 'sendMessageToServer', (call) => {
      this.obstacle ??= this.#obstacleIn(call as Call);
    });
  }

  /** Counts one of Playwright's objects among those that outlast a run. */
  keep(object: object): void {
    this.#lasting.add(object);
  }

  /** The kind of any object of Playwright's that a run has made and not closed. A saved video or trace is never closed. */
  stillOpen(): string | undefined {
    const objects = [...(this.#connection?._objects?.values() ?? [])];
    return objects.find((object) => !this.#lasting.has(object) && object._type !== 'Artifact')?._type;
  }

  /** The paths that were changed since the last call. */
  takeWritten(): string[] {
    const written = [...this.#written];
    this.#written.clear();
    return written;
  }

  #obstacleIn([object, method, { key = '', button, permissions } = {}]: Call): string | undefined {
    const call = `${object._type}.${method}`;
    if (this.#lasting.has(object) && !KNOWN_CALL.test(call))
      return `the tests call ${call}, which can act on the whole browser`;
    // A broken "Copy" button would find the last run's text there.
    if (PASTE_KEY.test(key) || button === 'middle' || String(permissions).includes('clipboard'))
      return "the tests use the clipboard, which a browser's contexts share";
    return undefined;
  }

  #noteWrites(name: string, [first, second]: unknown[]): void {
    if (name.startsWith('open') && !opensToWrite(second)) return;
    const changed = /^(?:copyFile|cp|symlink)/.test(name)
      ? [second]
      : /^(?:rename|link)/.test(name)
        ? [first, second]
        : [first];
    for (const given of changed) {
      if (typeof given !== 'string' && !(given instanceof URL) && !Buffer.isBuffer(given)) continue;
      const path = resolve(given instanceof URL ? fileURLToPath(given) : String(given));
      if (path === '/dev/null' || basename(path) === PLAYWRIGHT_MARKER) continue;
      // Playwright makes sure of a folder before the browser or ffmpeg writes into it, which we cannot see.
      this.#written.add(/^mkdir/.test(name) ? `${path}/*` : /^mkdtemp/.test(name) ? `${path}*` : path);
    }
  }
}

function opensToWrite(flags: unknown): boolean {
  const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;
  return typeof flags === 'number'
    ? (flags & (O_WRONLY | O_RDWR | O_CREAT)) !== 0
    : typeof flags === 'string' && /[wa+]/.test(flags);
}
