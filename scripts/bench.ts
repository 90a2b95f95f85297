/** `npm run bench [-- PART...]`: prints the tables of docs/performance.md. It needs root, and an otherwise idle machine. */
import { cpus, totalmem } from 'node:os';
import { capacity } from './bench/capacity.ts';
import { endurance } from './bench/endurance.ts';
import { profile, runner } from './bench/profile.ts';
import { type Rig, withRig } from './bench/rig.ts';
import { outage, sizing } from './bench/schedule.ts';
import { gitea, speed } from './bench/speed.ts';
import { view } from './bench/view.ts';
import { workloads } from './bench/workloads.ts';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 9);
const PARTS: Record<string, (rig: Rig, rounds: number) => Promise<void>> = {
  speed,
  gitea,
  profile,
  runner,
  outage,
  sizing,
  capacity,
  endurance,
  workloads,
};
const NAMES = [...Object.keys(PARTS), 'view'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : NAMES;
const unknown = chosen.find((name) => !NAMES.includes(name));
if (unknown) throw new Error(`There is no part ${unknown}. Choose among ${NAMES.join(', ')}.`);

console.log(`${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
// The view alone needs no engine.
if (chosen.some((name) => name in PARTS)) {
  await withRig(async (rig) => {
    console.log(`Docker ${await rig.docker('version', '--format={{.Server.Version}}')}`);
    for (const name of chosen) await PARTS[name]?.(rig, ROUNDS);
  });
}
if (chosen.includes('view')) await view(ROUNDS);
