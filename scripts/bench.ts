/** `npm run bench [-- PART...]`: prints the tables of docs/performance.md. It needs root, and an otherwise idle machine. */
import { cpus, totalmem } from 'node:os';
import { fleet } from './bench/fleet.ts';
import { profile, runner } from './bench/profile.ts';
import { type Rig, withRig } from './bench/rig.ts';
import { speed } from './bench/speed.ts';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 9);
const PARTS: Record<string, (rig: Rig, rounds: number) => Promise<void>> = { speed, profile, runner, fleet };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no part ${unknown}. Choose among ${Object.keys(PARTS).join(', ')}.`);

await withRig(async (rig) => {
  const engine = await rig.docker('version', '--format={{.Server.Version}}');
  console.log(`${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Docker ${engine}`);
  for (const name of chosen) await PARTS[name]?.(rig, ROUNDS);
});
