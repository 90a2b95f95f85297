/** Names the phases of a test that has no steps, after its pages. What varies in a path is guessed, and then learnt. */
import { unescape as unescaped } from 'node:querystring';
import { ID } from '../../docker/protocol/addresses.ts';

/** A name that an earlier run of the test gave to a page. */
export interface KnownPage {
  name: string;
  /** How many different pages came before it in that run. */
  place: number;
  /** The best run that had it. */
  seen: 'last pass' | 'pass' | 'failure';
}

/** Once this many pages have come and gone at one place of a test, the next one's path is taken to vary. */
const MAX_RIVALS = 2;
const MAX_KNOWN = 600;

/** Names with a digit that are too short to look like words. */
const NUMBERED_NAME =
  /^(?:v\d{1,2}(?:\.\d)?|2fa|3ds|b2[bc]|i18n|s3|ec2|(?:step|page|part|tab|paso|saml|auth)[-_]?\d)$/i;
const MONTH =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)$/i;

/** A page's path, and a `#/` route, with `:id` for each part that is plainly an id or a date. */
export function pageName(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, pathname, hash } = new URL(url);
  if (protocol !== 'http:' && protocol !== 'https:') return undefined;
  const route = template(/^#!?(\/[^?#&]*)/.exec(hash)?.[1] ?? '');
  return template(pathname) + (route === '/' ? '' : `#${route}`);
}

/**
 * The phase for each of a run's page names, and what is known after that run. Passes learn only from passes, so the
 * error pages of an outage never cost a healthy page its name.
 */
export function learnNames(
  visited: readonly string[],
  known: readonly KnownPage[],
  passed: boolean,
): { phases: Map<string, string>; known: KnownPage[] } {
  const names = [...new Set(visited)];
  const usable = known.filter(({ seen }) => !passed || seen !== 'failure');
  const isSettled = (name: string): boolean => known.some((page) => page.name === name && page.seen === 'last pass');
  const isAt = (pattern: string, place: number): boolean =>
    usable.some((page) => page.name === pattern && page.place === place);
  // A pattern must not join two pages of one run, unless each of them has been seen to vary.
  const keepsApart = (pattern: string): boolean =>
    names.every((name, place) => !matches(pattern, name) || isSettled(name) || isAt(pattern, place));

  const phaseOf = (name: string, place: number): string => {
    if (isSettled(name)) return name;
    const others = usable.filter((page) => page.place === place && page.name !== name);
    const pattern = others.find((page) => matches(page.name, name) && keepsApart(page.name));
    if (pattern) return pattern.name;
    if (usable.some((page) => page.name === name)) return name;
    const alike = others.filter((page) => partsOf(page.name).length === partsOf(name).length);
    const rivals = alike.filter((page) => !names.includes(page.name) && (passed || page.seen === 'failure'));
    return rivals.length < MAX_RIVALS ? name : generalised(name, rivals);
  };
  const phases = new Map(names.map((name, place) => [name, phaseOf(name, place)]));
  return { phases, known: withRun(known, [...phases.values()], passed) };
}

function withRun(known: readonly KnownPage[], phases: readonly string[], passed: boolean): KnownPage[] {
  const pages = new Map<string, KnownPage>();
  for (const page of known) {
    const seen = passed && page.seen === 'last pass' ? 'pass' : page.seen;
    pages.set(`${page.place} ${page.name}`, { ...page, seen });
  }
  for (const [place, name] of phases.entries()) {
    const key = `${place} ${name}`;
    if (passed || !pages.has(key)) pages.set(key, { name, place, seen: passed ? 'last pass' : 'failure' });
  }
  return [...pages.values()].slice(-MAX_KNOWN);
}

/** The name with `:id` for each part that none of its rivals has. */
function generalised(name: string, rivals: readonly KnownPage[]): string {
  const isShared = (part: string, at: number): boolean => rivals.some((rival) => partsOf(rival.name)[at] === part);
  const parts = partsOf(name);
  const pattern = parts.map((part, at) => (isShared(part, at) || /^[/#]*$/.test(part) ? part : ID));
  return pattern.join('');
}

function matches(pattern: string, name: string): boolean {
  const [wanted, parts] = [partsOf(pattern), partsOf(name)];
  const fits = (part: string, at: number): boolean => wanted[at] === part || (wanted[at] === ID && part !== '');
  return wanted.length === parts.length && parts.every(fits);
}

/** The segments of a name, and what stands between them. */
function partsOf(name: string): string[] {
  return name.split(/(#?\/)/);
}

function template(path: string): string {
  // What follows a semicolon is a parameter, such as a Java session's id.
  const parts = path.split('/').flatMap((part) => unescaped(part.replace(/;.*/, '')) || []);
  const varies = parts.map(isId);
  const isDate = (part: string, at: number): boolean => MONTH.test(part) && Boolean(varies[at - 1] || varies[at + 1]);
  return `/${parts.map((part, at) => (varies[at] || isDate(part, at) ? ID : part)).join('/')}`;
}

function isId(part: string): boolean {
  const stem = part.replace(/\.[a-z]{2,5}$/i, '');
  if (NUMBERED_NAME.test(stem)) return false;
  if (stem === ID || /[@=]|^[\da-f]{7,}$/.test(stem) || stem.split(/[-_. ]/).some(looksRandom)) return true;
  // A word with one small number is as a rule a stage of a form. After a few capitals, a number is an order's.
  const isNumberedWord = /^\D*\d{1,2}\D*$/.test(stem) && /\p{Ll}{3}|\p{Lu}{4}|\p{Lo}/u.test(stem);
  return /\d/.test(stem) && !isNumberedWord;
}

/** An id of letters and digits has no digit now and then. */
function looksRandom(text: string): boolean {
  if (/^[A-Z]{6,}$/.test(text)) return !/[AEIOUY]/.test(text);
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return /^\w+$/.test(text) && words.length >= 3 && text.length / words.length < 3;
}
