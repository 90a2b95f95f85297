/** What the page of a failed attempt said and did: its elements, messages, dialogs and errors. */
import { diffArrays } from 'diff';
import { dialogFact, errorFact, pageFact } from './facts.ts';
import type { FailedAttempt, Finding } from './finding.ts';
import {
  elementsOf,
  isMessage,
  isText,
  MAX_ELEMENTS,
  matches,
  type Outline,
  type PageElement,
  roleOf,
} from './outline.ts';
import { addressKey, textKey } from './site.ts';

/** A stretch of the page in which some elements have taken the place of others. */
interface Difference {
  gone: string[];
  come: PageElement[];
}

/** The page against one of its good states. */
interface Comparison {
  outline: Outline;
  differences: Difference[];
  /** The share of the outline's elements that are still there. */
  kept: number;
}

const MAX_QUOTE_LENGTH = 160;

/** A page that has kept less of its elements than the first is another page, and one that has kept the second is the same. */
const [OTHER_PAGE_SHARE, SAME_PAGE_SHARE] = [0.3, 0.6];

/** `sinceMs` is when the page's document was asked for. */
export function scriptFindings({ log, atMs, good, site }: FailedAttempt, sinceMs: number): Finding[] {
  const errors = log.errors.flatMap(({ kind, text, url, ...error }): Finding | [] => {
    const isCurrent = error.atMs >= sinceMs;
    // Many healthy pages write errors to the console, and only a baseline knows which.
    const isNew = good.count > 0 ? !good.tolerates(errorFact(text)) : kind === 'uncaught' && isCurrent;
    if (error.atMs > atMs || !isNew) return [];
    const isOwn = !url?.startsWith('http') || site.owns(url);
    const where = url?.startsWith('http') ? ` in ${site.address(url)}` : '';
    const key = `error ${textKey(text)}`;
    if (kind === 'console')
      return { rank: isCurrent && isOwn ? 'console' : 'minor', text: `the page logged ${quoted(text)}`, key };
    const rank = !isCurrent ? 'minor' : isOwn ? 'uncaught' : 'third-party';
    return { rank, text: `the page threw ${quoted(text)}${where}`, key, cause: good.count > 0 ? 'script' : undefined };
  });
  const dialogs = log.dialogs
    .filter((dialog) => dialog.atMs <= atMs && dialog.message && !good.tolerates(dialogFact(dialog.message)))
    // A test that has never been seen to pass may well expect a question.
    .filter((dialog) => good.count > 0 || dialog.atMs >= sinceMs)
    .map(({ message }) => says('message', 'a dialog said', message));
  return [...errors, ...dialogs.reverse()];
}

/** `hasShrunk` is whether the page's document is far smaller than in good runs. */
export function treeFindings(attempt: FailedAttempt, hasShrunk: boolean): Finding[] {
  const { snapshot, good, failure } = attempt;
  if (!snapshot) return [];
  const elements = elementsOf(snapshot.tree);
  const outlines = good.outlines.filter(({ page }) => page === addressKey(snapshot.url));
  const known = new Set((outlines.length > 0 ? outlines : good.outlines).flatMap(({ keys }) => keys));
  const isNew = ({ key }: PageElement): boolean => !known.has(key);

  // With no good state of this page, a dialog may be the one that the test opened, and a status its usual one.
  const isTelling = ({ role }: PageElement): boolean =>
    role.startsWith('alert') || (role === 'dialog' && (outlines.length > 0 || failure.state === 'covered'));
  const varyingRoles = new Set(outlines.flatMap(({ varying }) => varying.map(roleOf)));
  const messages = elements
    .filter((element) => isMessage(element) && isNew(element) && !varyingRoles.has(element.role))
    .filter((element) => isTelling(element) || outlines.length > 0)
    .map(({ role, name }) => says('message', role.endsWith('dialog') ? 'a dialog says' : 'the page says', name));

  const comparisons = outlines.map((outline) => compare(outline, elements)).sort((a, b) => b.kept - a.kept);
  const [closest] = comparisons;
  if (closest) {
    const rename = comparisons.flatMap((comparison) => renamed(comparison, attempt, isNew) ?? []).slice(0, 1);
    return [...rename, ...messages, ...newWords(closest, elements, isNew)];
  }
  const isUnfamiliar = hasShrunk || (good.count > 0 && !good.saw(pageFact(snapshot.url)));
  const title = isUnfamiliar ? titleOf(elements.filter(isNew)) : undefined;
  return title
    ? [...messages, says('heading', `the page ${attempt.site.address(snapshot.url)} now says`, title.name)]
    : messages;
}

function compare(outline: Outline, elements: readonly PageElement[]): Comparison {
  const now = elements.slice(0, MAX_ELEMENTS);
  const differences: Difference[] = [{ gone: [], come: [] }];
  let [at, kept] = [0, 0];
  const keys = now.map(({ key }) => key);
  for (const { added, removed, value } of diffArrays(outline.keys, keys)) {
    if (removed) differences.at(-1)?.gone.push(...value);
    else if (added) differences.at(-1)?.come.push(...now.slice(at, at + value.length));
    else {
      differences.push({ gone: [], come: [] });
      kept += value.length;
    }
    if (!removed) at += value.length;
  }
  // The ends of two lists that were cut short differ for that reason alone.
  if (elements.length > MAX_ELEMENTS || outline.keys.length === MAX_ELEMENTS) differences.pop();
  return { outline, differences, kept: kept / Math.max(1, outline.keys.length) };
}

/** The element that the test missed, if one of its role with a name never seen here stands exactly in its place. */
function renamed(
  { outline, differences, kept }: Comparison,
  { failure, log }: FailedAttempt,
  isNew: (element: PageElement) => boolean,
): Finding | undefined {
  const { element: wanted, state } = failure;
  if (!wanted || state !== 'missing') return undefined;
  const differenceOf = (key: string): Difference | undefined => differences.find(({ gone }) => gone.includes(key));
  const [key = '', name] =
    outline.names.find(([key, name]) => differenceOf(key) && matches(wanted, { role: roleOf(key), name })) ?? [];
  const difference = differenceOf(key);
  if (!difference) return undefined;

  const role = roleOf(key);
  const [gone, come] = [
    difference.gone.filter((other) => roleOf(other) === role),
    difference.come.filter((other) => other.role === role),
  ];
  const hasSameShape = difference.gone.map(roleOf).join() === difference.come.map((other) => other.role).join();
  const successor =
    gone.length === come.length && (hasSameShape || kept >= SAME_PAGE_SHARE) ? come[gone.indexOf(key)] : undefined;
  if (!successor || !isNew(successor) || matches(wanted, successor)) return undefined;
  // An element that the test has just used, such as a button that should have changed its label, is not a new name.
  if (log.calls.some(({ element }) => element && matches(element, successor))) return undefined;
  // A text or a heading is what the test checks, so a locator for the new one would only hide the failure.
  const isChecked = isText(successor) || role === 'heading' || isMessage(successor);
  return {
    rank: 'renamed',
    text: `${isText(successor) ? 'text' : role} ${quoted(name ?? '')} is now ${quoted(successor.name)}`,
    key: `renamed ${outline.page} ${key}`,
    locator: isChecked ? undefined : `getByRole('${role}', { name: '${successor.name.replace(/['\\]/g, '\\$&')}' })`,
  };
}

/** A heading in place of a steady one, another page altogether, or a sentence that has been put in. */
function newWords(
  { outline, differences, kept }: Comparison,
  elements: readonly PageElement[],
  isNew: (element: PageElement) => boolean,
): Finding[] {
  if (elements.length === 0 && outline.keys.length > 0)
    return [{ rank: 'heading', text: 'the page is blank', key: `blank ${outline.page}` }];
  const names = new Map(outline.names);
  const isOtherPage = kept < OTHER_PAGE_SHARE;
  const steady = differences.filter(({ gone }) => !gone.some((key) => outline.varying.includes(key)) || isOtherPage);
  const headings = steady.flatMap(({ gone, come }) => {
    const heading = come.find((element) => element.role === 'heading' && isNew(element));
    const former = names.get(gone.find((key) => roleOf(key) === 'heading') ?? '');
    if (!heading) return [];
    const finding = says('heading', 'the page now says', heading.name);
    return former ? { ...finding, text: `${finding.text} in place of ${quoted(former)}` } : finding;
  });
  const inserted = steady
    .filter(({ gone }) => gone.length === 0 || isOtherPage)
    .flatMap(({ come }) => come.filter(isNew));
  const sentences = inserted.filter((element) => isText(element) && (isOtherPage || /\S \S+ \S/.test(element.name)));
  // Many new texts or headings on a page that is otherwise the same are its content, and no message.
  const few = <Item>(items: Item[]): Item[] => (items.length <= 2 || isOtherPage ? items.slice(0, 1) : []);
  return [...few(headings), ...few(sentences).map(({ name }) => says('heading', 'the page now says', name))];
}

function titleOf(elements: readonly PageElement[]): PageElement | undefined {
  return elements.find(({ role }) => role === 'heading') ?? elements.find(isText);
}

function says(rank: 'message' | 'heading', subject: string, words: string): Finding {
  return { rank, text: `${subject} ${quoted(words)}`, key: `says ${textKey(words)}` };
}

function quoted(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return `"${line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH).toWellFormed()}…` : line}"`;
}
