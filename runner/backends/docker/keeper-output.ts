import { OVER } from '../../../docker/protocol/keeper.ts';

/** Picks one job's output from a kept container's, which may begin with that of a run whose runner was killed. */
export class KeeperOutput {
  /** The job's first frame has come, which it sends before any test runs. */
  taken = false;
  over = false;
  readonly #nonce: string;
  readonly #onOutput: (chunk: Buffer) => void;
  /** What may be the start of the nonce. */
  #tail: Buffer = Buffer.alloc(0);

  constructor(nonce: string, onOutput: (chunk: Buffer) => void) {
    this.#nonce = nonce;
    this.#onOutput = onOutput;
  }

  push(chunk: Buffer): void {
    const ours = this.taken ? chunk : this.#fromNonce(chunk);
    if (!ours) return;
    const end = ours.indexOf(OVER);
    this.taken = true;
    this.over ||= end >= 0;
    this.#onOutput(end < 0 ? ours : ours.subarray(0, end));
  }

  #fromNonce(chunk: Buffer): Buffer | undefined {
    const seen = Buffer.concat([this.#tail, chunk]);
    this.#tail = seen.subarray(-this.#nonce.length);
    const start = seen.indexOf(this.#nonce);
    return start < 0 ? undefined : seen.subarray(start);
  }
}
