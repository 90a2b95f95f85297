/** What a listing of our services and secrets says about leftovers and overlapping runs. Pure. */
import { createHash } from 'node:crypto';
import { hasExpired, LABEL, nameFor } from '../docker/labels.ts';
import type { SwarmObject } from './requests.ts';

export interface Classified {
  /** The services of earlier runs of the task, whose containers may still be running. */
  earlier: ClassifiedObject[];
  /** All else that nobody will come back for, services first: a secret cannot go while a service has it. */
  leftovers: ClassifiedObject[];
}

export interface ClassifiedObject extends Pick<SwarmObject, 'kind' | 'ID'> {
  ageSeconds: number;
  /** Its runner is gone, or its time is over. */
  leftover: boolean;
}

/** The job that is about to be created. */
export interface NewService {
  name: string;
  key: string;
  owner: string;
}

/** `nowMs` is on the manager's clock. */
export function classifyObjects(
  objects: readonly SwarmObject[],
  me: NewService,
  nowMs: number,
  isAlive: (owner: string) => boolean | undefined,
): Classified {
  const found: Classified = { earlier: [], leftovers: [] };
  for (const { kind, ID, CreatedAt, Spec } of objects) {
    const owner = Spec.Labels[LABEL.owner] ?? '';
    const ageSeconds = (nowMs - Date.parse(CreatedAt)) / 1000;
    const expired = hasExpired(Spec.Labels, ageSeconds);
    // This process could not remove it after an earlier run of its own.
    const forgotten = owner === me.owner && Spec.Name === me.name;
    const entry = { kind, ID, ageSeconds, leftover: expired || forgotten || isAlive(owner) === false };

    const sameTask = kind === 'service' && Spec.Labels[LABEL.key] === me.key;
    if (sameTask && (owner !== me.owner || forgotten)) found.earlier.push(entry);
    else if (entry.leftover) found.leftovers[kind === 'service' ? 'unshift' : 'push'](entry);
  }
  return found;
}

/** At most 48 characters: a secret's name adds 16, and Swarm allows it 64. `part` tells a run's services apart. */
export function serviceName(task: string, part = ''): string {
  return nameFor(task, part && createHash('md5').update(part).digest('hex').slice(0, 9), 8);
}
