import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LABEL } from '../../../../runner/backends/docker/labels.ts';
import { classifyObjects, serviceName } from '../../../../runner/backends/swarm/classify-objects.ts';
import type { SwarmObject } from '../../../../runner/backends/swarm/requests.ts';
import type { Location } from '../../../../runner/locations/location.ts';
import { jobAt } from '../../../../runner/locations/location.ts';
import { writeTree } from '../../../support/files.ts';
import { anyText, holds } from '../../../support/property.ts';
import { taskOn } from '../../../support/task-on.ts';

const ME = { name: 'mine', key: 'my task', owner: 'me' };
const isAlive = (owner: string) => ({ me: true, alive: true, dead: false })[owner];

function object(
  kind: SwarmObject['kind'],
  { key = 'other task', owner = 'alive', age = 10, name = 'name' },
): SwarmObject {
  const Labels = { [LABEL.key]: key, [LABEL.owner]: owner, [LABEL.lifetime]: '60' };
  return { kind, ID: kind, CreatedAt: new Date(-age * 1000).toISOString(), Spec: { Name: name, Labels } };
}

test.each([
  ["another task's live service", object('service', {}), 'stays'],
  ["another server's service", object('service', { owner: 'elsewhere', age: 60 }), 'stays'],
  ["another server's expired service", object('service', { owner: 'elsewhere', age: 61 }), 'swept'],
  ["a killed runner's secret", object('secret', { owner: 'dead' }), 'swept'],
  ["a live rival's secret", object('secret', { key: 'my task' }), 'stays'],
  ['a live run of this task', object('service', { key: 'my task' }), 'rival'],
  ['a killed run of this task', object('service', { key: 'my task', owner: 'dead' }), 'stopped'],
  ['what this process left under our name', object('service', { ...ME }), 'stopped'],
])('%s', (_, listed, fate) => {
  const { earlier, leftovers } = classifyObjects([listed], ME, 0, isAlive);
  const fates = [...earlier.map(({ leftover }) => (leftover ? 'stopped' : 'rival')), ...leftovers.map(() => 'swept')];
  expect(fates.join() || 'stays').toBe(fate);
});

test('each shard at each location has a service of its own, and none takes another for a leftover', async () => {
  const { task, plan } = await taskOn(writeTree({ 'playwright.config.ts': '', 'a.spec.ts': '' }), { shards: 12 });
  const jobs = ['', 'Madrid', 'Oslo'].flatMap((name) => plan.jobs.map((job) => jobAt({ name } as Location, job)));
  const [mine = '', ...others] = jobs.map(({ part }) => serviceName(task.name, part));
  expect(new Set([mine, ...others]).size).toBe(36);

  const listed = others.map((name) => object('service', { ...ME, name }));
  expect(classifyObjects(listed, { ...ME, name: mine }, 0, isAlive)).toEqual({ earlier: [], leftovers: [] });
});

test('a service is swept before the secrets that it holds', () => {
  const listed = [object('secret', { owner: 'dead' }), object('service', { owner: 'dead' })];
  expect(classifyObjects(listed, ME, 0, isAlive).leftovers.map(({ kind }) => kind)).toEqual(['service', 'secret']);
});

test("any task gives a name that Swarm accepts, with room for its secrets'", () => {
  holds(
    fc.property(anyText, fc.option(anyText, { nil: undefined }), (task, part) => {
      expect(serviceName(task, part)).toMatch(/^(?=.{1,48}$)[a-z]+([-_]+[A-Za-z0-9]+)+$/);
    }),
  );
});
