/** The facts of a failure, as the container reads them from Playwright and sees them itself. The judge weighs them. */

/** What kind of failure a test had, for routing alerts. */
export type FailureCause =
  'none' | 'dns' | 'connection' | 'tls' | 'http' | 'timeout' | 'locator' | 'assertion' | 'crash' | 'script';

/** What an error is about, where that is not the site. */
export type ErrorKind =
  /** An undefined name, or a missing module or baseline. */
  | 'mistake'
  | 'missing-file'
  /** The test navigated to an address that answered with a download. */
  | 'download'
  /** Playwright rejected an argument, which may have come from the site. */
  | 'argument'
  | 'no-space'
  | 'browser-missing'
  | 'browser-start'
  | 'browser-context'
  | 'worker-exit'
  /** The worker exited because its JavaScript heap was full. */
  | 'heap'
  | 'title-changed'
  | 'no-tests'
  | 'only'
  | 'web-server'
  /** The config's `globalTimeout`. */
  | 'global-timeout'
  /** The runner wrote it, to say what ended the attempt. Playwright's own errors follow it. */
  | 'preface'
  /** What was thrown is falsy, and Playwright notes it on no step. */
  | 'falsy';

export interface ReportedError {
  /** Without the stack and the source excerpt, and with only those lines of the call log that say why. */
  message: string;
  /** `file` is relative to where Playwright starts. */
  location?: Location;
  kind?: ErrorKind;
  /** On an attempt's first error: the variables that the job's files had read, and that are not set. */
  unset?: UnsetVariable[];
  /** The address that was refused may be a relative one. */
  needsBaseUrl?: boolean;
  /** With `missing-file`: it is a browser's `storageState`. */
  lacksSession?: boolean;
  /** With `browser-missing`: the folder that Playwright wanted, and those that the image has. */
  browser?: { name: string; revision: string; installed: string[] };
}

export interface UnsetVariable {
  name: string;
  /** The file that reads it gives it a default, or tests it. */
  optional?: boolean;
  /** The line of the error names it. */
  onLine?: boolean;
  /** It appears to give the `baseURL`. */
  forBaseUrl?: boolean;
}

export interface Location {
  file: string;
  line: number;
}

/** What a failed attempt's errors say. */
export interface Failure {
  cause: FailureCause;
  /** How long the call that failed had waited, if it ran out of time. */
  waitedMs?: number;
  /** The element that it is about, in words such as `field "Title"`. */
  element?: string;
  /** Why that element would not do. With `awaited`, all that is known is that the test was waiting for it. */
  state?: 'missing' | 'not visible' | 'not enabled' | 'not editable' | 'not stable' | 'covered' | 'awaited';
  /** What covers it, as a selector. */
  cover?: string;
  /** A failed assertion's values, as Playwright prints them. */
  compared?: { expected: string; received: string };
  /** The message that the test's author gave the assertion. */
  label?: string;
  /** The request that the call itself made. */
  request?: Exchange;
  /** The call was waiting for a page to load. */
  awaitsLoad?: boolean;
  /** The site or a proxy refused or broke the connection, so the way there works. */
  rebuffed?: boolean;
  /** A download did not reach the disk. */
  download?: boolean;
}

/** A request and what came of it. Its address has no login, query or fragment. */
export interface Exchange {
  /** Absent for a page. */
  method?: string;
  url: string;
  /** Absent if there was no answer. */
  status?: number;
}

/** What only Playwright's worker can see of an attempt. */
export interface WorkerNotes {
  /** The test's body ended with no error. */
  bodyPassed?: boolean;
  /** What the body left running, and which never ended well. */
  unawaited?: { what: 'step' | 'assertion' | 'call' | 'work'; location?: Location };
  /** An assertion or step that passed in time although nothing awaits it. */
  missingAwait?: Location;
  /** The test sent the word "undefined", or put an unset variable into a text. It lists those that it read itself. */
  usedUndefined?: string[];
}
