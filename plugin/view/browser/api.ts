import type { Period } from '../formats/periods.ts';
import type { RunDetails } from '../formats/run-details.ts';
import type { Details, KeptFile, Listing, Summary, Task } from './model/answers.ts';
import type { Range } from './model/range.ts';
import { setup } from './setup.ts';

type Query = Record<string, string | number | boolean>;

interface Options {
  /** The address of another of our PHP files. */
  base?: string;
  body?: Record<string, string>;
  timeoutMs?: number;
}

/** What a request throws when the console has said no. */
export interface Refusal extends Error {
  status?: number;
}

const TIMEOUT_MS = 30_000;

/** Whether someone has used the page since its last request. */
let wasUsed = false;
const noteUse = (): void => {
  wasUsed = true;
};
for (const type of ['pointerdown', 'keydown', 'wheel']) addEventListener(type, noteUse, { passive: true });

export const api = {
  list: (task = '', refresh = false): Promise<Listing> => ask('list', { task, refresh }),
  summaries: (ids: number[], part: Period | { after: number }): Promise<Summary[]> =>
    ask('summaries', { ids: ids.join(), ...part }),
  transaction: (agent: string, range: Range, after: number): Promise<Details> =>
    ask('transaction', { agent, range, after }),
  run: (agent: string, run: string): Promise<string | null> => ask('run', { agent, run }),
  runDetails: (agent: string, run: number): Promise<RunDetails> => ask('file', { agent, run, kind: 'details' }),
  storeTrouble: (agent: string): Promise<string | null> => ask('store-trouble', { agent }),
  deleteFiles: (agent: string): Promise<boolean> => change('delete-files', { agent }),
  progress: (agent: string): Promise<{ state: Task['state']; record: string }> => ask('progress', { agent }),
  runNow: (agent: string): Promise<{ forced: boolean; record: string; now: number }> => change('run-now', { agent }),
  setMenu: (added: boolean): Promise<boolean> => change('menu', { added }),
};

export function fileUrl(agent: string, run: number, kind: KeptFile): string {
  return urlOf('file', { agent, run, kind });
}

/** Hands the user a file that was made in the browser, as a download. */
export function saveFile(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function urlOf(action: string, query: Query, base = setup.api): string {
  const pairs = Object.entries({ action, ...query }).map(([key, value]) => [key, String(value)]);
  return `${base}&${new URLSearchParams(pairs)}`;
}

export function change<Answer>(action: string, query: Query, options: Options = {}): Promise<Answer> {
  return ask(action, query, { ...options, body: { ...options.body, token: setup.token } });
}

export async function ask<Answer>(action: string, query: Query, options: Options = {}): Promise<Answer> {
  const signal = AbortSignal.timeout(options.timeoutMs ?? TIMEOUT_MS);
  const post = options.body && { method: 'POST', body: new URLSearchParams(options.body) };
  // The console's own polling sends this parameter, with which a request does not put off the idle logout.
  const url = urlOf(action, wasUsed ? query : { ...query, check_new_notifications: 1 }, options.base);
  wasUsed = false;
  const response = await fetch(url, { ...post, signal }).catch(unanswered);
  if (!response.headers.get('Content-Type')?.startsWith('application/json')) {
    // The console refuses a request that has no login with a web page, and status 200.
    const what = response.ok ? 'Your login has ended.' : `The console answered with status ${response.status}.`;
    throw new Error(`${what} Reload the page.`);
  }
  const answer = await response.json().catch(unanswered);
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function unanswered(cause: unknown): never {
  throw new Error('The console does not answer. Check your connection to it.', { cause });
}
