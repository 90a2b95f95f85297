/** What a listing of our containers says about leftovers, overlapping runs and the queue. Pure. */
import type { ContainerInfo } from 'dockerode';
import { hasExpired, LABEL } from './labels.ts';

export interface ListedContainer {
  id: string;
  name: string;
  key?: string;
  role?: string;
  owner?: string;
  identity?: string;
  imageId: string;
  ageSeconds: number;
  /** It is in the queue and claims no place yet. */
  waiting: boolean;
  /** It goes ahead of the waiting runs that are not. */
  urgent: boolean;
  /** How many of the engine's places it takes. Absent until it has started. */
  share?: number;
  /** No run will use or remove it, so any run may remove it. */
  leftover: boolean;
}

/**
 * Labels cannot change, so a run's container carries its state in its name, which its runner keeps renewing until it
 * starts: `<name>[.<its share, in tenths of a place>].<waiting|placed>.<its age in seconds>`.
 */
const LEASE = /(?:\.(\d+))?\.(waiting|placed)\.(\d+)$/;
export const RENEW_LEASE_MS = 10_000;
const LEASE_SECONDS = 45;

export function leasedName(
  name: string,
  { waiting, share, ageSeconds }: Pick<ListedContainer, 'waiting' | 'share' | 'ageSeconds'>,
): string {
  const tenths = share === undefined ? [] : [Math.round(share * 10)];
  return [name, ...tenths, waiting ? 'waiting' : 'placed', Math.floor(ageSeconds)].join('.');
}

/** `nowSeconds` is on the engine's clock. */
export function classifyContainers(
  containers: readonly ContainerInfo[],
  nowSeconds: number,
  isAlive: (owner: string) => boolean | undefined,
): ListedContainer[] {
  return containers.map(({ Id, Names, Labels, Created, State, ImageID }) => {
    const name = Names[0]?.replace(/^\//, '') ?? '';
    const [, tenths, leaseState, renewedAtAge = 0] = LEASE.exec(name) ?? [];
    const [role, owner] = [Labels[LABEL.role], Labels[LABEL.owner]];
    const ageSeconds = nowSeconds - Created;
    const alive = owner === undefined ? undefined : isAlive(owner);

    const abandoned = alive === false && (role === 'run' || State === 'created');
    const lapsed = State === 'created' && !alive && ageSeconds - Number(renewedAtAge) > LEASE_SECONDS;
    // An install that has ended waits for a run to take its result, and a Swarm container for its log to be read.
    const ended = ['exited', 'dead', 'removing'].includes(State) && role !== 'install' && role !== 'swarm';
    const leftover = hasExpired(Labels, ageSeconds) || abandoned || lapsed || ended;
    return {
      id: Id,
      name,
      key: Labels[LABEL.key],
      role,
      owner,
      identity: Labels[LABEL.identity],
      imageId: ImageID,
      ageSeconds,
      waiting: leaseState === 'waiting',
      urgent: LABEL.urgent in Labels,
      share: tenths === undefined ? undefined : Number(tenths) / 10,
      leftover,
    };
  });
}

/** The live runs of the same task by another process. */
export function rivals(entries: readonly ListedContainer[], me: ListedContainer): ListedContainer[] {
  return entries.filter((entry) => isRun(entry) && entry.key === me.key && entry.owner !== me.owner);
}

/** The runs with a better right to a place than `me`: all that claim one, and those before it in the queue. */
export function runsAhead(entries: readonly ListedContainer[], me: ListedContainer): ListedContainer[] {
  const position = entries.indexOf(me);
  const isBefore = ({ urgent }: ListedContainer, index: number): boolean =>
    urgent === me.urgent ? index < position : urgent;
  return entries.filter((entry, index) => entry !== me && isRun(entry) && (!entry.waiting || isBefore(entry, index)));
}

function isRun(entry: ListedContainer): boolean {
  return entry.role === 'run' && !entry.leftover;
}

/** What an idle kept container holds, with room for the growth that its keeper allows. */
export const KEPT_MB = 600;

/** How many containers an engine keeps. */
export function keptPlaces(engineBytes: number, percent: number): number {
  return Math.floor((engineBytes * percent) / 100 / (KEPT_MB * 1024 ** 2));
}

/**
 * How many kept containers have a better right to stay than the one called `name`: those that are older, or all if it
 * is yet to be made. None is ever removed to make room, so tasks do not evict each other in turn.
 */
export function keptAhead(oldestFirst: readonly ListedContainer[], name: string): number {
  const kept = oldestFirst.filter(({ role, leftover }) => role === 'kept' && !leftover);
  const position = kept.findIndex((entry) => entry.name === name);
  return position < 0 ? kept.length : position;
}
