/** A page's accessibility tree, read as a flat list of its elements, and the little of it that a baseline keeps. */
import { createHash } from 'node:crypto';
import { inWords } from '../../docker/playwright/internals/call-log.ts';
import { addressKey, textKey } from './site.ts';

export interface PageElement {
  role: string;
  /** Its accessible name, or else its text. That of an alert or a dialog is all the text inside it. */
  name: string;
  /** Equal for two elements that differ only in their numbers. */
  key: string;
}

/** A page at one moment, as Playwright describes it. */
export interface PageState {
  url: string;
  tree: string;
  /** It was still fetching scripts or data. */
  isLoading?: boolean;
}

/** One state of one page in a good run. It holds none of the page's text but the names that a sentence may need. */
export interface Outline {
  page: string;
  /** The `key` of each element, in order. */
  keys: string[];
  /** Of the headings, and of the elements that the test uses. */
  names: [key: string, name: string][];
  /** The keys that the outline before this one did not have. */
  varying: string[];
}

export const MAX_ELEMENTS = 600;
const MAX_NAME_LENGTH = 160;
const MAX_NAMES = 30;

/** A line such as `- button "Buy" [disabled]: text`. YAML puts the part before the colon in quotes if it has to. */
const LINE = /^( *)- '?([a-z]+)(?: ("(?:[^"\\]|\\.)*"))?(?: \[[^\]]*\])*'?(?::(?: (.*))?)?$/;

const MESSAGE_ROLES = new Set(['alert', 'alertdialog', 'dialog', 'status']);
const FIELD_ROLES = new Set([
  'textbox',
  'searchbox',
  'combobox',
  'spinbutton',
  'checkbox',
  'radio',
  'switch',
  'slider',
]);
const TEXT_ROLES = new Set(['text', 'paragraph', 'strong', 'emphasis', 'listitem', 'cell', 'generic']);

export function isMessage({ role }: Pick<PageElement, 'role'>): boolean {
  return MESSAGE_ROLES.has(role);
}

export function isText({ role }: Pick<PageElement, 'role'>): boolean {
  return TEXT_ROLES.has(role);
}

export function roleOf(key: string): string {
  return key.replace(/ .*/, '');
}

/** The elements that have a name or a text. */
export function elementsOf(tree: string): PageElement[] {
  const lines = tree.split('\n').flatMap((line) => {
    const [, indent = '', role, name, text] = LINE.exec(line) ?? [];
    // The text of a field is what was typed into it.
    const said = [name, FIELD_ROLES.has(role ?? '') ? undefined : text].map((part) => unquoted(part ?? '', line));
    return role ? { depth: indent.length, role, said: said.filter(Boolean) } : [];
  });
  return lines.flatMap(({ depth, role, said }, at) => {
    const after = isMessage({ role }) ? lines.slice(at + 1, at + 20) : [];
    const end = after.findIndex((line) => line.depth <= depth);
    const inside = after.slice(0, end < 0 ? undefined : end).filter((line) => !/^(?:button|img)$/.test(line.role));
    const words = isMessage({ role }) ? [...said, ...inside.flatMap((line) => line.said)] : said.slice(0, 1);
    const name = [...new Set(words)].join(' ').slice(0, MAX_NAME_LENGTH).toWellFormed();
    const hash = createHash('md5').update(textKey(name)).digest('base64url').slice(0, 5);
    return name ? { role, name, key: `${role} ${hash}` } : [];
  });
}

/** Whether the element fits a description such as `button "Buy"` or `field "Title"`, or the last part of a locator. */
export function matches(description: string, { role, name }: Omit<PageElement, 'key'>): boolean {
  const lastPart = description.match(/getBy\w+\((?:'[^']*'|[^()'])*\)/g)?.at(-1);
  const [, noun, wanted] = /^(\w+) "(.+)"$/.exec(lastPart ? inWords(lastPart) : description) ?? [];
  const isOfKind =
    noun === role || noun === 'text' || (noun === 'field' ? FIELD_ROLES.has(role) : noun === 'image' && role === 'img');
  return wanted !== undefined && isOfKind && name.toLowerCase().includes(wanted.toLowerCase());
}

/** `used` describes the elements that the test deals with, and `earlier` are the outlines that this one replaces. */
export function outlineOf(
  { url, tree, isLoading }: PageState,
  used: readonly string[],
  earlier: readonly Outline[],
): Outline | undefined {
  const page = addressKey(url);
  const elements = elementsOf(tree).slice(0, MAX_ELEMENTS);
  const inUse = elements.filter((element) => used.some((description) => matches(description, element)));
  // What a page that is not yet drawn in full lacks would later be taken for new.
  if (isLoading && inUse.length === 0) return undefined;
  const named = [...inUse, ...elements.filter(({ role }) => role === 'heading')];
  const keys = elements.map(({ key }) => key);
  const before = earlier.filter((outline) => outline.page === page);
  const steady = new Set(before.flatMap((outline) => outline.keys));
  return {
    page,
    keys,
    names: [...new Map(named.map(({ key, name }) => [key, name]))].slice(0, MAX_NAMES),
    varying: before.length > 0 ? [...new Set(keys.filter((key) => !steady.has(key)))] : [],
  };
}

function unquoted(text: string, line: string): string {
  const inner = /^"(.*)"$/.exec(text)?.[1]?.replace(/\\(["\\])/g, '$1') ?? text;
  return (/^ *- '/.test(line) ? inner.replaceAll("''", "'") : inner).trim();
}
