/** Which part of our side failed. A site that fails is never a fault: it is data in `Verdicts`. */
export type FaultKind =
  | 'task'
  | 'source'
  | 'ssh'
  | 'engine'
  | 'image'
  | 'browser'
  | 'memory'
  | 'proxy'
  | 'network'
  | 'worker'
  | 'busy'
  | 'script'
  | 'install'
  | 'deadline'
  | 'interrupted'
  | 'delivery'
  | 'internal';

/** The monitor could not measure. The message names the cause and `remedy` the way out, each in whole sentences. */
export class Fault extends Error {
  override readonly name = 'Fault';
  readonly kind: FaultKind;
  readonly remedy: string;

  constructor(kind: FaultKind, message: string, options: { remedy: string; cause?: unknown }) {
    super(message, { cause: options.cause });
    this.kind = kind;
    this.remedy = options.remedy;
  }

  /** Anything thrown that is not already a fault is a bug of ours. */
  static from(thrown: unknown): Fault {
    if (thrown instanceof Fault) return thrown;
    return new Fault('internal', `Unexpected error: ${messageOf(thrown)}`, {
      remedy: 'Run again with -v and report the output as a bug.',
      cause: thrown,
    });
  }
}

/** Cause and remedy as one text. A cause that quotes several lines gets its remedy on a line of its own. */
export function explain(fault: Pick<Fault, 'message' | 'remedy'>): string {
  return `${fault.message}${fault.message.includes('\n') ? '\n' : ' '}${fault.remedy}`;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** The `ENOENT`-style code of a system error. */
export function codeOf(thrown: unknown): string | undefined {
  const code = (thrown as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Why a system call failed, in short: its code, or else its message. */
export function codeOrMessage(thrown: unknown): string {
  return codeOf(thrown) ?? messageOf(thrown);
}
