/**
 * Needs Playwright's and Node's English error messages. One that is reworded loses its kind, and then counts as the
 * site's failure: never as a pass.
 */
import type { ErrorKind } from '../../protocol/failure.ts';

/** A message starts with the error's class, and one of Playwright's calls goes on with the call's name. */
const ERROR = String.raw`^(?:\w*Error(?: \[\w+\])?: )?`;
const CALL = String.raw`${ERROR}(?!\w+\.(?:\$\$?eval|evaluate|waitForFunction))\w+\.[\w$]+: `;

const NO_SESSION = 'Error reading storage state from ';

const SELECTOR =
  /while parsing (?:css )?selector|is not a valid (?:selector|XPath expression)|Malformed selector|attribute is only supported for roles/
    .source;

const PATTERNS: [ErrorKind, ...patterns: string[]][] = [
  ['browser-missing', `${CALL}Executable doesn't exist at `],
  ['no-space', `(?:${ERROR}|${CALL})(?:ENOSPC|EDQUOT): `, `${CALL}net::ERR_FILE_NO_SPACE`],
  [
    'mistake',
    '^ReferenceError: ',
    String.raw`^SyntaxError: (?:\S+\.[cm]?[jt]sx?: |The requested module |Invalid regular expression)`,
    String.raw`^TypeError: (?:Assignment to constant variable|\S+ is not a constructor|oneTimeCode )`,
    `${ERROR}Cannot find (?:module|package) `,
    `${ERROR}A snapshot doesn't exist at `,
  ],
  ['missing-file', `(?:${ERROR}|${CALL})(?:ENOENT: |${NO_SESSION})`],
  ['download', `${CALL}Download is starting`],
  [
    'argument',
    String.raw`${CALL}[\w.[\]]+: (?:expected |unexpected property )`,
    `${CALL}(?:Unknown key: |Invalid URL|.*(?:Cannot navigate to invalid URL|Invalid url: ))`,
    `${CALL}.*(?:${SELECTOR})`,
    `${ERROR}expect\\(.*\\n(?:Locator:.*\\n|Expected.*\\n|\\n)*Error: .*(?:${SELECTOR})`,
    `${ERROR}(?:expect\\(.*\\n+)?(?:Matcher error|Error): expected value must be `,
    String.raw`${ERROR}\w+ can be only used with `,
    String.raw`^TypeError: (?:Failed to parse URL from undefined|Cannot read properties of undefined \(reading 'unicode'\))`,
  ],
  [
    'browser-start',
    String.raw`${ERROR}browserType\.launch`,
    String.raw`^.{0,30}timeout of \d+ms exceeded while setting up "browser"`,
  ],
  ['browser-context', String.raw`${ERROR}browser\.new(?:Context|Page): (?!Test )`],
  ['worker-exit', `${ERROR}[Ww]orker process exited`],
  ['title-changed', '^Test not found in the worker process'],
  ['no-tests', `${ERROR}No tests found`],
  ['only', `${ERROR}item focused with '.only'`],
  [
    'web-server',
    String.raw`${ERROR}(?:Process|Timed out waiting \d+ms) from \S*webServer`,
    `${ERROR}\\S+ is already used, make sure that nothing`,
  ],
  ['global-timeout', String.raw`^Timed out waiting [\d.]+s for the (?!teardown).* to run`],
  ['falsy', "^(?:undefined|null|false|0|NaN|'')$"],
];

const MATCHERS = PATTERNS.map(([kind, ...patterns]) => [kind, new RegExp(patterns.join('|'))] as const);

/** What JSON can hold. A site's data may lack one of their methods, and can never have had any other. */
const DATA = [[], '', 0, true];

/** Each pattern holds from the start of the message, since further on it may quote the page. */
export function errorKindOf(message: string): ErrorKind | undefined {
  const [, owner, method] = /^TypeError: (?:(.*)\.)?\(?([^.]+?)\)? is not a function/.exec(message) ?? [];
  if (method) return owner && DATA.some((value) => method in Object(value)) ? undefined : 'mistake';
  return MATCHERS.find(([, pattern]) => pattern.test(message))?.[0];
}

/** Whether Playwright refused an address that only `baseURL` could have completed. */
export function isRelativeAddress(message: string): boolean {
  return /^.*(?:apiRequestContext\.\w+: Invalid URL|[Ii]nvalid (?:URL|url)[\s\S]*navigating to "[/.])/.test(message);
}

/** Whether the file that a `missing-file` error is about is a browser's `storageState`. */
export function isAboutSession(message: string): boolean {
  return message.includes(NO_SESSION);
}

/** Where Playwright looked for a browser that is not there. */
export function wantedBrowser(message: string): { folder: string; name: string; revision: string } | undefined {
  const [, folder, name, revision] = /Executable doesn't exist at (.+?)\/([a-z_]+)-(\d+)\//.exec(message) ?? [];
  return folder && name && revision ? { folder, name, revision } : undefined;
}

/** Whether a process's output has the message that Node prints when it runs out of memory. */
export function exhaustedHeap(output: string | Buffer): boolean {
  return output.includes('JavaScript heap out of memory');
}
