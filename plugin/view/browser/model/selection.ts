import { gist, stateOf } from './run.ts';
import { CONDITIONS, type Transaction } from './transaction.ts';

const URGENCY = Object.keys(CONDITIONS);
const BY_NAME = new Intl.Collator('en', { numeric: true });

/** By their keys in the address. */
export interface Filter {
  /** Words, each of which must be in the title, the group, the tags or what the latest run says, or be the agent's name. */
  q?: string;
  group?: string;
  tag?: string;
  state?: string;
}

export function matching(all: readonly Transaction[], { q = '', group, tag, state }: Filter): Transaction[] {
  const words = fold(q).split(/\s+/).filter(Boolean);
  return all.filter(({ title, agent, latest, condition }) => {
    if ((group && String(agent.groupId) !== group) || (state && condition !== state)) return false;
    if (tag && !latest?.tags?.includes(tag)) return false;
    if (words.length === 0) return true;
    const text = fold(
      [title, agent.group, latest?.tags, latest?.error, latest?.culprit?.text, latest?.changed].join('\n'),
    );
    return words.every((word) => text.includes(word) || word === agent.name);
  });
}

/** Two or more transactions that are down, or not measured, for one cause. */
export interface CauseGroup {
  key: string;
  cause: string;
  condition: 'down' | 'fault';
  /** When the first of them began. */
  since: number;
  transactions: Transaction[];
}

/** Outages come before faults, and the largest first. Failures share a cause only if the runner found it. */
export function causeGroups(transactions: readonly Transaction[]): CauseGroup[] {
  const groups = new Map<string, CauseGroup>();
  for (const transaction of transactions) {
    const { condition, latest, since = Infinity } = transaction;
    if (!latest || (condition !== 'down' && condition !== 'fault')) continue;
    const fault = gist(latest);
    const culprit = condition === 'down' ? latest.culprit : fault && { key: fault, text: fault };
    if (!culprit) continue;
    const key = `${condition} ${culprit.key}`;
    const group = groups.get(key) ?? { key, cause: culprit.text, condition, since, transactions: [] };
    group.since = Math.min(group.since, since);
    group.transactions.push(transaction);
    groups.set(key, group);
  }
  return [...groups.values()]
    .filter((group) => group.transactions.length > 1)
    .sort((a, b) => a.condition.localeCompare(b.condition) || b.transactions.length - a.transactions.length);
}

export function byTitle(a: Pick<Transaction, 'title'>, b: Pick<Transaction, 'title'>): number {
  return BY_NAME.compare(a.title, b.title);
}

/** Failing first. Within a condition, what was failing when last seen, and the newest outage. */
export function byUrgency(transactions: readonly Transaction[]): Transaction[] {
  const wasDown = ({ latest }: Transaction): number => Number(latest !== undefined && stateOf(latest) === 'down');
  return transactions.toSorted(
    (a, b) =>
      URGENCY.indexOf(a.condition) - URGENCY.indexOf(b.condition) ||
      wasDown(b) - wasDown(a) ||
      (a.condition === 'down' ? (b.since ?? 0) - (a.since ?? 0) : 0) ||
      byTitle(a, b),
  );
}

export interface Page<Item> {
  items: Item[];
  /** From 1. */
  number: number;
  pages: number;
  total: number;
  /** How many items come before it. */
  offset: number;
}

/** The nearest page to the one that an address names. */
export function pageOf<Item>(all: readonly Item[], size: number, named: string | undefined): Page<Item> {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const number = Math.min(Math.max(Math.trunc(Number(named)) || 1, 1), pages);
  const offset = (number - 1) * size;
  return { items: all.slice(offset, offset + size), number, pages, total: all.length, offset };
}

/** Without case and accents. */
function fold(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}
