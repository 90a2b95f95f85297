import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { thisOwner } from '../../owner.ts';

/** Everything that we create on an engine carries these, and we remove nothing that lacks `task`. */
export const LABEL = {
  task: 'pandora_playwright.task',
  /** The version of this scheme. */
  format: 'pandora_playwright.format',
  /** See `taskKey`. */
  key: 'pandora_playwright.key',
  role: 'pandora_playwright.role',
  /** The process that made it. */
  owner: 'pandora_playwright.owner',
  /** Seconds after its creation at which it expires. Relative, so that only the engine's clock matters. */
  lifetime: 'pandora_playwright.lifetime',
  /** On a run that somebody is waiting for. */
  urgent: 'pandora_playwright.urgent',
  /** On a kept container: a hash of all that it was made for. */
  identity: 'pandora_playwright.identity',
  /** On an install and its image: the key of what was installed. */
  install: 'pandora_playwright.install',
  /** On an install and its image: a hash of where the project is. */
  origin: 'pandora_playwright.origin',
} as const;

/** For something that has our label but says nothing of its expiry: the longest run, and a margin. */
const LONGEST_LIFETIME_SECONDS = 3700;

/** `run` holds or awaits a place in the engine's queue. The others hold none. */
export type Role = 'run' | 'kept' | 'install' | 'swarm' | 'cache';

export function labelsFor(task: string, role: Role, lifetimeMs: number): Record<string, string> {
  return {
    [LABEL.task]: task,
    [LABEL.format]: '1',
    [LABEL.key]: taskKey(task),
    [LABEL.role]: role,
    [LABEL.owner]: thisOwner(),
    [LABEL.lifetime]: String(Math.ceil(lifetimeMs / 1000)),
  };
}

/** Whether something that carries our labels has outlived its lifetime. */
export function hasExpired(labels: Record<string, string>, ageSeconds: number): boolean {
  return ageSeconds > (Number(labels[LABEL.lifetime]) || LONGEST_LIFETIME_SECONDS);
}

/** Tells tasks apart on a shared worker: two Pandora servers both call their first task md5("1"). */
export function taskKey(task: string): string {
  return createHash('md5').update(`${hostname()}\n${task}`).digest('hex').slice(0, 10);
}

/** A name that Docker accepts, in which people can recognise the task. `part` tells its containers apart. */
export function nameFor(task: string, part = '', taskLength = 32): string {
  const slug = (text: string): string => text.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 32);
  return ['pandora_playwright', slug(task).slice(0, taskLength), taskKey(task), slug(part)].filter(Boolean).join('_');
}
