import type { ContainerInfo } from 'dockerode';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  classifyContainers,
  type ListedContainer,
  leasedName,
  rivals,
  runsAhead,
} from '../../../../runner/backends/docker/classify-containers.ts';
import { ownerIsAlive, thisOwner } from '../../../../runner/owner.ts';
import { holds } from '../../../support/property.ts';

const NOW = 10_000;
const LIFE = { here: true, dead: false, elsewhere: undefined };

function entries(
  ...containers: { state?: string; role?: string; owner?: string; age?: number; name?: string; key?: string }[]
) {
  const listed = containers.map(
    ({ state = 'running', role = 'run', owner = 'here', age = 1, name = 'c', key = 'k' }, id) => ({
      Id: String(id),
      Names: [`/${name}`],
      State: state,
      Created: NOW - age,
      Labels: {
        'pandora_playwright.role': role,
        'pandora_playwright.owner': owner,
        'pandora_playwright.key': key,
        'pandora_playwright.lifetime': '600',
      },
    }),
  );
  return classifyContainers(listed as unknown as ContainerInfo[], NOW, (owner) => LIFE[owner as keyof typeof LIFE]) as [
    ListedContainer,
    ...ListedContainer[],
  ];
}

test.each([
  ['a run in its time', {}, false],
  ["another server's run in its time", { owner: 'elsewhere', age: 590 }, false],
  ['a run past its lifetime', { owner: 'elsewhere', age: 601 }, true],
  ['a run whose runner died', { owner: 'dead' }, true],
  ['a run that has exited', { state: 'exited' }, true],
  ['an unstarted run whose lease has lapsed', { state: 'created', owner: 'elsewhere', age: 60 }, true],
  [
    'an unstarted run whose lease is renewed',
    { state: 'created', owner: 'elsewhere', age: 300, name: leasedName('c', { waiting: true, ageSeconds: 290 }) },
    false,
  ],
  ['an unstarted run whose runner is slow but alive', { state: 'created', age: 300 }, false],
  ['a kept container, whose runner has ended', { role: 'kept', owner: 'dead', age: 300 }, false],
  ['a kept container that was never started', { role: 'kept', owner: 'dead', state: 'created' }, true],
  ['a finished install that awaits a run', { role: 'install', owner: 'dead', state: 'exited' }, false],
])('%s: leftover is %j', (_, container, leftover) => {
  expect(entries(container)[0].leftover).toBe(leftover);
});

test("a run's rivals are the task's live runs by other processes, not its own shards or kept container", () => {
  const all = entries(
    {},
    {},
    { owner: 'elsewhere' },
    { owner: 'dead' },
    { owner: 'elsewhere', key: 'other' },
    { owner: 'elsewhere', role: 'kept' },
  );
  expect(rivals(all, all[0]).map(({ id }) => id)).toEqual(['2']);
});

test('ahead of a run are all claims, and the waiters that came before it', () => {
  const waiting = { state: 'created', name: leasedName('c', { waiting: true, ageSeconds: 0 }) };
  const all = entries({}, { role: 'kept' }, { owner: 'dead' }, waiting, waiting, waiting, { state: 'created' });
  expect(all.slice(3, 6).map((me) => runsAhead(all, me).length)).toEqual([2, 3, 4]);
});

test('urgent waiters go before the others, in their own order', () => {
  const waiting = { state: 'created', name: leasedName('c', { waiting: true, ageSeconds: 0 }) };
  const all = entries({}, waiting, waiting, waiting).map((entry, index) => ({ ...entry, urgent: index >= 2 }));
  expect(
    all.slice(1).map((me) =>
      runsAhead(all, me)
        .map(({ id }) => id)
        .join(),
    ),
  ).toEqual(['0,2,3', '0', '0,2']);
});

test.each([undefined, 0, 0.3, 2])('a share of %j is read back from the name', (share) => {
  const name = leasedName('c_1', { waiting: false, share, ageSeconds: 7 });
  expect(entries({ name })[0]).toMatchObject({ waiting: false, share });
});

test('however runners interleave claiming and counting, no more start than there are places', () => {
  holds(
    fc.property(
      fc.integer({ min: 1, max: 3 }),
      fc.array(fc.nat(5), { maxLength: 80, size: 'max' }),
      (places, turns) => {
        const runners = Array.from({ length: 6 }, (): 'absent' | 'claiming' | 'waiting' | 'running' => 'absent');
        for (const turn of turns) {
          // A container's age is its index, whenever it comes to be listed.
          const present = runners.flatMap((state, index) => (state === 'absent' ? [] : [{ state, index }]));
          const all = present.map(
            ({ state }) => ({ role: 'run', leftover: false, waiting: state === 'waiting' }) as ListedContainer,
          );
          const me = all[present.findIndex(({ index }) => index === turn)];
          if (!me) runners[turn] = 'claiming';
          else if (runners[turn] === 'claiming')
            runners[turn] = runsAhead(all, me).length < places ? 'running' : 'waiting';
          else if (runners[turn] === 'waiting') runners[turn] = 'claiming';
        }
        expect(runners.filter((state) => state === 'running').length).toBeLessThanOrEqual(places);
      },
    ),
  );
});

test('an owner is alive, dead once its process id is reused, or unknown from another machine', () => {
  const me = thisOwner();
  expect([me, `${me}1`, `other${me}`].map(ownerIsAlive)).toEqual([true, false, undefined]);
});
