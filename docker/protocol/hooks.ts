/** Each of our hooks into Playwright's internals, with what a run goes without when that hook does not take hold. */
export const HOOKS = {
  workerEvents: "page metrics are missing, tests' output may be cut short, and times follow the machine's clock",
  requests: "the site's answers, page metrics and automatic phases are missing",
  unawaited: 'a missing await may go unseen',
  strayErrors: 'an error that one test leaves behind can fail the next',
  timeouts: "a test that blocks its worker runs until the run's deadline",
  screenshots: "a failure's screenshot may be missing or show another page, and counts in its test's time",
  tracing: 'an incident has no trace without debug',
  clock: "a test's time includes its screenshots",
  outputCap: 'a test that prints without end can run out of memory',
  clientCertificates: 'with client certificates a page that fails its TLS handshake may pass',
} as const;

export type Hook = keyof typeof HOOKS;

export interface HookFrame {
  type: 'hook';
  hook: Hook;
  held: boolean;
}

/** Whether each hook took hold in every worker that tried it. A hook that no worker has spoken of is absent. */
export type HooksHeld = Partial<Record<Hook, boolean>>;
