import { Fault } from '../../../runner/fault.ts';
import type { Trace } from '../../../runner/scope.ts';
import type { DataFile } from '../xml/data-file.ts';
import { TentacleClient } from './tentacle-client.ts';
import { hungUp } from './tentacle-fault.ts';
import { serverName, type TentacleOptions } from './tentacle-options.ts';

export type Outcome = 'delivered' | 'refused' | 'unsent';

/** A server may hang up over one file. When it does over this many in a row, the files are not the cause. */
const MAX_HANG_UPS = 3;

/** Sends files to a Tentacle server over one connection, and over a new one when that drops. */
export class FileSender implements Disposable {
  /** The server's reasons for the files that it refused. */
  readonly refusals = new Set<string>();
  /** Why the latest unsent file was not sent. */
  fault?: Fault;
  readonly #options: TentacleOptions;
  readonly #signal: AbortSignal;
  readonly #trace: Trace;
  #client?: TentacleClient;
  #hangUpsLeft = MAX_HANG_UPS;

  constructor(options: TentacleOptions, signal: AbortSignal, trace: Trace) {
    this.#options = options;
    this.#signal = signal;
    this.#trace = trace;
  }

  get gaveUp(): boolean {
    return this.#hangUpsLeft === 0;
  }

  async send({ name, content }: DataFile): Promise<Outcome> {
    if (this.gaveUp) return 'unsent';
    try {
      this.#client ??= await TentacleClient.open(this.#options, this.#signal);
      const { refusal } = await this.#client.send(name, content);
      this.#hangUpsLeft = MAX_HANG_UPS;
      this.#trace(`Tentacle ${serverName(this.#options)}: ${name} (${content.length} bytes): ${refusal ?? 'sent'}`);
      // Names are unique, so the server has this very file from an attempt whose last reply was lost.
      if (refusal === undefined || refusal === 'file already exists') return 'delivered';
      this.refusals.add(refusal);
      return 'refused';
    } catch (error) {
      this.fault = Fault.from(error);
      this.#trace(`${name}: ${this.fault.message}`);
      this.#hangUpsLeft = this.#client && hungUp(this.fault) ? this.#hangUpsLeft - 1 : 0;
      this.#client = undefined;
      return 'unsent';
    }
  }

  [Symbol.dispose](): void {
    this.#client?.[Symbol.dispose]();
  }
}
