import { randomUUID } from 'node:crypto';
import { type Door, SHOP } from '../environment/offices.ts';
import type { Lane, Outcome, Started } from './lane.ts';
import { type Scenario, sequence } from './scenarios.ts';

/** A run from Madrid and Oslo, whose test first buys something. */
interface Setup {
  settings?: object;
  /** What the test does next. */
  next?: string;
  /** When Madrid's worker is killed. */
  killed?: 'before' | 'during';
  /** Where the shop must have been bought from, once each. */
  boughtIn: string[];
}

const WAITS_IN_MADRID = `if (here === 'Madrid') { require('node:fs').writeFileSync('/tmp/reached', ''); await new Promise(() => {}); }`;
const [CONFIRM, BOTH] = [{ location_mode: 'confirm' }, ['Madrid', 'Oslo']];

export const LOCATION_SCENARIOS: Scenario[] = [
  scenario('A location is dead before the run', 'up', { killed: 'before', boughtIn: ['Oslo'] }),
  scenario('A location dies after a purchase', 'fault', {
    killed: 'during',
    next: WAITS_IN_MADRID,
    boughtIn: ['Madrid'],
  }),
  scenario('A location dies during a test that may be retried', 'up', {
    settings: { retries: 1 },
    killed: 'during',
    next: WAITS_IN_MADRID,
    boughtIn: BOTH,
  }),
  scenario('One location cannot reach the site', 'up', {
    settings: CONFIRM,
    next: `await fetch('${SHOP.forOslo}');`,
    boughtIn: BOTH,
  }),
  scenario('The site is down for every location', 'down', {
    settings: { location_mode: 'all' },
    next: `await fetch('${SHOP.forNeither}');`,
    boughtIn: BOTH,
  }),
  sequence('One of two locations on an engine has a fault', 'up', /has a mistake/, (lane) => {
    const source = `test('t', () => process.env.PANDORA_LOCATION === 'A' ? misspelt() : new Promise((done) => setTimeout(done, 3000)));`;
    return lane.anew().start(source, { locations: ['A = local', 'B = local'], location_mode: 'all' }).done;
  }),
];

function scenario(name: string, outcome: Outcome, setup: Setup): Scenario {
  return { name, share: 1, allowed: [outcome], start: (lane) => start(lane, setup) };
}

async function start(home: Lane, { settings, next = '', killed, boughtIn }: Setup): Promise<Started> {
  const { offices } = home;
  const [lane, order] = [home.abroad(), randomUUID()];
  const doors: [Door, Door] = [await offices.door('Madrid'), await offices.door('Oslo')];
  const source = `const here = process.env.PANDORA_LOCATION;
    test('t', async () => { await fetch('${SHOP.forBoth}/buy/${order}/' + here); ${next} });`;

  if (killed === 'before') await doors[0].stop();
  const run = lane.start(source, { locations: doors.map(({ line }) => line), ...settings });
  if (killed === 'during') {
    const container = await lane.reached();
    await doors[0].stop();
    await lane.docker('kill', container);
  }
  const done = run.done.then(async (verdict) => {
    await Promise.all(doors.map((door) => door.stop()));
    // A kept container's run holds its place with one that never starts. Only the next run on that engine can sweep it.
    if (killed === 'during' && lane.mode !== 'fresh')
      await lane.start(`test('t', () => {});`, { keep_warm: false }).done;
    const bought = (await offices.purchases(order)).sort().join();
    return bought === boughtIn.join()
      ? verdict
      : { outcome: 'invalid' as const, detail: `Bought in ${bought}. ${verdict.detail}` };
  });
  return { ...run, done };
}
