import { clipStart } from '../../docker/protocol/clip.ts';
import { type Frame, LAST, MORE } from '../../docker/protocol/frames.ts';

const MAX_LINE_LENGTH = 16_384;
const MAX_FRAME_BYTES = 16 * 1024 * 1024;
const STRAY_TAIL_LENGTH = 2000;

/** Picks the frames out of a program's output, however it is chunked and whatever else is in it. */
export class FrameReader {
  /** The end of the output that was not ours. */
  stray = '';
  readonly #nonce: string;
  readonly #onFrame: (frame: Frame, bytes: number) => void;
  #line = '';
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(nonce: string, onFrame: (frame: Frame, bytes: number) => void) {
    this.#nonce = nonce;
    this.#onFrame = onFrame;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      this.#extendLine(chunk, start, end);
      if (this.#line) this.#takeLine(this.#line);
      this.#line = '';
      start = end + 1;
    }
    this.#extendLine(chunk, start, chunk.length);
  }

  addStray(text: string): void {
    this.stray = clipStart(this.stray + text, STRAY_TAIL_LENGTH);
  }

  #extendLine(chunk: Buffer, start: number, end: number): void {
    this.#line += chunk.toString('latin1', start, Math.min(end, start + MAX_LINE_LENGTH - this.#line.length));
  }

  #takeLine(line: string): void {
    const mark = line.startsWith(this.#nonce) ? line[this.#nonce.length] : undefined;
    if (mark !== MORE && mark !== LAST) {
      this.addStray(`${Buffer.from(line, 'latin1').toString()}${line.length < MAX_LINE_LENGTH ? '' : '…'}\n`);
      return;
    }
    const part = Buffer.from(line.slice(this.#nonce.length + 1), 'base64');
    this.#bytes += part.length;
    if (this.#bytes <= MAX_FRAME_BYTES) this.#parts.push(part);
    if (mark === MORE) return;

    const [frame, bytes] = [this.#bytes <= MAX_FRAME_BYTES ? parse(this.#parts) : undefined, this.#bytes];
    this.#parts = [];
    this.#bytes = 0;
    if (frame) this.#onFrame(frame, bytes);
  }
}

function parse(parts: Buffer[]): Frame | undefined {
  try {
    const frame = JSON.parse(Buffer.concat(parts).toString()) as Frame | null;
    return typeof frame?.type === 'string' ? frame : undefined;
  } catch {
    return undefined;
  }
}
