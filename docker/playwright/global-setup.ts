/** A config's `globalSetup` works on the site as a test does, so it is reported as an attempt of its own. */
import { join } from 'node:path';
import type { PlaywrightTestConfig } from '@playwright/test';
import type { TestError } from '@playwright/test/reporter';
import { GLOBAL_SETUP, type ReportedResult } from '../protocol/frames.ts';
import { LogWriter } from '../recorder/log-writer.ts';
import { recordTestRequests } from '../recorder/test-requests.ts';
import { emit } from './channel.ts';
import { failureOf, reportedErrors } from './reported-error.ts';

/** The event of the main process by which docker/programs/setup-mark.ts reaches the reporter. */
export const SETUP_MARK = 'pandora-setup-mark';

/** Adds a program before and after the config's own `globalSetup`, which tells the reporter when that begins and ends. */
export function marked(own: PlaywrightTestConfig['globalSetup']): PlaywrightTestConfig['globalSetup'] {
  const [files, mark] = [[own || []].flat(), join(__dirname, 'setup-mark.cjs')];
  return files.length > 0 ? [mark, ...files, mark] : own;
}

export class GlobalSetup {
  #beganAtMs?: number;
  readonly #writer = new LogWriter(() => performance.now() - (this.#beganAtMs ?? 0));

  constructor() {
    process.on(SETUP_MARK, () => {
      if (this.#beganAtMs !== undefined) return this.#end();
      this.#beganAtMs = performance.now();
      recordTestRequests(() => this.#writer);
      emit({ type: 'begin', id: GLOBAL_SETUP });
    });
  }

  /** Says whether the error ended the setup. */
  threw(error: TestError): boolean {
    if (this.#beganAtMs === undefined) return false;
    this.#end(error);
    return true;
  }

  #end(error?: TestError): void {
    const duration = performance.now() - (this.#beganAtMs ?? 0);
    this.#beganAtMs = undefined;
    const errors = reportedErrors(error ? [error] : []);
    const result: ReportedResult = {
      status: error ? 'failed' : 'passed',
      duration,
      bodyEndMs: duration,
      workerIndex: 0,
      errors,
      failure: error && failureOf([error], errors[0]?.kind === 'global-timeout', duration),
      annotations: [],
      attachments: [],
      output: '',
    };
    emit({ type: 'events', id: GLOBAL_SETUP, changes: this.#writer.takeChanges() ?? {} });
    emit({ type: 'result', id: GLOBAL_SETUP, expectedStatus: 'passed', result });
  }
}
