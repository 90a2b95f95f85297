import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { open, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  ARTIFACT_KINDS,
  type ArtifactKind,
  FILE_TOO_BIG,
  type FileOrigin,
  HTML_REPORT,
  MAX_FILE_MB,
  MAX_RUN_MB,
  MB,
  RUN_TOO_BIG,
} from '../protocol/evidence.ts';
import type { Frame, ReportedResult } from '../protocol/frames.ts';
import { JOB, type JobOptions } from '../protocol/job-spec.ts';

/** Where frames go. */
export interface FrameOutput {
  send(frame: Frame): void;
  /** Resolves once all that was sent has left this process. */
  flushed(): Promise<void>;
}

const PIECE_BYTES = 192 * 1024;

/** Playwright records each page of a test by itself. */
const MAX_PAGES = 5;

const SCRUB_TIMEOUT_MS = 30_000;

type Request = Pick<JobOptions, 'evidence' | 'traced'>;

/** Sends files as frames, each test's as soon as it ends, without secrets, and no faster than they are read. It cannot fail the run. */
export class EvidenceSender {
  readonly #dir: string;
  readonly #output: FrameOutput;
  readonly #request: Request;
  readonly #secrets: readonly string[];
  #queue = Promise.resolve();
  #leftBytes = MAX_RUN_MB * MB;

  constructor(dir: string, request: Request, secrets: readonly string[], output: FrameOutput) {
    this.#dir = dir;
    this.#output = output;
    this.#request = request;
    this.#secrets = secrets;
  }

  add(id: string, attempt: number, { status, attachments }: ReportedResult): void {
    const { evidence, traced } = this.#request;
    if (status === 'skipped' || (status === 'passed' && !evidence?.keepPassed)) return;
    const kinds: readonly ArtifactKind[] = evidence ? ARTIFACT_KINDS : traced?.includes(id) ? ['trace'] : [];
    for (const kind of kinds) {
      const paths = attachments.flatMap(({ name, path }) => (name === kind && path ? [path] : []));
      for (const path of paths.slice(-MAX_PAGES)) this.#enqueue(path, { kind, id, attempt });
    }
  }

  /** Once Playwright has exited: adds its HTML report, and waits until all is sent. */
  async finish(): Promise<void> {
    const folder = join(this.#dir, HTML_REPORT);
    const paths = this.#request.evidence?.htmlReport ? await readdir(folder, { recursive: true }).catch(() => []) : [];
    for (const path of paths) {
      const entry = await stat(join(folder, path)).catch(() => undefined);
      if (entry?.isFile()) this.#enqueue(join(folder, path), { kind: 'report', path });
    }
    await this.#queue;
  }

  #enqueue(path: string, of: FileOrigin): void {
    this.#queue = this.#queue
      .then(() => (this.#needsScrubbing(of) ? this.#sendScrubbed(path, of) : this.#sendFile(path, of)))
      .catch(() => this.#warn(`A file of evidence (${of.kind}) was left out: it could not be read.`));
  }

  /** A trace holds cookies even where the task has no secret. */
  #needsScrubbing({ kind }: FileOrigin): boolean {
    return kind === 'trace' || (kind === 'error-context' && this.#secrets.length > 0);
  }

  /** In a process of its own, so that the work cannot delay the deadline. */
  async #sendScrubbed(path: string, of: FileOrigin): Promise<void> {
    const copy = join(this.#dir, JOB.out, 'scrubbed');
    const args = [join(__dirname, 'scrub.cjs'), of.kind, path, copy];
    const scrubbing = promisify(execFile)(process.execPath, args, { timeout: SCRUB_TIMEOUT_MS, killSignal: 'SIGKILL' });
    scrubbing.child.stdin?.on('error', () => {}).end(JSON.stringify(this.#secrets));
    await scrubbing.then(
      () => this.#sendFile(copy, of),
      () => this.#warn(`A file of evidence (${of.kind}) was left out: its secrets could not be taken out of it.`),
    );
    await rm(copy, { force: true });
  }

  async #sendFile(path: string, of: FileOrigin): Promise<void> {
    // A test can attach any path, and opening a pipe would wait for ever.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const { size } = await file.stat();
      if (size > MAX_FILE_MB * MB) return this.#warn(FILE_TOO_BIG);
      if (size > this.#leftBytes) return this.#warn(RUN_TOO_BIG);
      this.#leftBytes -= size;

      const piece = Buffer.alloc(PIECE_BYTES);
      for (let offset = 0, last = false; !last; ) {
        const { bytesRead } = await file.read(piece, 0, Math.min(PIECE_BYTES, size - offset), offset);
        last = bytesRead === 0 || offset + bytesRead === size;
        this.#output.send({ type: 'file', of, offset, base64: piece.toString('base64', 0, bytesRead), last });
        offset += bytesRead;
        await this.#output.flushed();
      }
    } finally {
      await file.close();
    }
  }

  #warn(message: string): void {
    this.#output.send({ type: 'warning', message });
  }
}
