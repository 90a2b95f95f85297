/** 124 is never ours: Pandora takes it for its own timeout and discards the output. */
export const EXIT = { ok: 0, failed: 1, usage: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The command line is wrong. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** `--help` or `--version` has been printed, and the command has nothing more to do. */
export class HelpShown extends Error {
  override readonly name = 'HelpShown';
}
