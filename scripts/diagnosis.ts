/**
 * `npm run bench:diagnosis [-- PATTERN]` breaks a real Gitea in each way whose name matches, and counts the causes that
 * are named. `-- healthy [RUNS]` leaves it whole, and counts the runs in which `What changed` was not silent.
 */
import { readFileSync } from 'node:fs';
import { parseRunRecord, type RunRecord } from '../plugin/view/formats/run-record.ts';
import { printTable, withRig } from './bench/rig.ts';
import { BREAKAGES } from './diagnosis/breakages.ts';
import { type BrokenGitea, launchBrokenGitea } from './diagnosis/broken-gitea.ts';
import { GITEA } from './environment/gitea.ts';
import { FULL_IMAGE } from './environment/images.ts';
import { BUNDLE } from './project.ts';

type Monitor = () => Promise<Partial<RunRecord> & { whatChanged: string }>;

const GOOD_RUNS = 5;
const [mode = '', count = '200'] = process.argv.slice(2);

await withRig(async (rig) => {
  const gitea = await launchBrokenGitea(rig.docker, FULL_IMAGE, rig.afterwards);
  // A copy, so that the checkout may be built again meanwhile.
  const options = { task: rig.task(), under: [process.execPath], binary: rig.file(readFileSync(BUNDLE, 'utf8')) };
  const spec = rig.file(gitea.spec);
  const monitor: Monitor = async () => {
    const { values } = await rig.attempt(spec, { secrets: `PASSWORD=${GITEA.password}` }, options);
    return { ...parseRunRecord(String(values['Run record'])), whatChanged: String(values['What changed']) };
  };
  const isRight = await (mode === 'healthy' ? staysSilent(monitor, Number(count)) : namesCauses(monitor, gitea));
  process.exitCode = isRight ? 0 : 1;
});

async function namesCauses(monitor: Monitor, gitea: BrokenGitea): Promise<boolean> {
  const chosen = BREAKAGES.filter(({ name }) => new RegExp(mode, 'i').test(name));
  const rows: string[][] = [];
  for (let run = 1; run < GOOD_RUNS; run++) await monitor();
  for (const breakage of chosen) {
    await gitea.set();
    const healthy = await monitor();
    if (healthy.whatChanged !== 'nothing') console.error(`A healthy run said: ${healthy.error ?? healthy.whatChanged}`);
    await gitea.set(breakage);
    const first = await monitor();
    const { verdict, error, changed, cause = 'none' } = first.verdict === 'passed' ? await monitor() : first;
    const said = (error ?? changed ?? '').split('\n')[0] ?? '';
    const isNamed = verdict !== 'fault' && breakage.named.test(said) && cause === breakage.cause;
    rows.push([breakage.name, isNamed ? 'yes' : 'NO', cause, said]);
    console.error(rows.at(-1)?.join(' | '));
  }
  printTable(['Breakage', 'Named', 'Failure cause', 'First line, or What changed'], rows);
  const named = rows.filter(([, isNamed]) => isNamed === 'yes').length;
  console.log(`\n${named} of ${rows.length} causes were named.`);
  return rows.length > 0 && named === rows.length;
}

/** A run that a busy machine starved has no verdict, and is made up for. */
async function staysSilent(monitor: Monitor, wanted: number): Promise<boolean> {
  const times: number[] = [];
  let [runs, passed, failed, spoke] = [0, 0, 0, 0];
  for (; passed < wanted && runs < 2 * wanted; runs++) {
    const { verdict, ms, error, whatChanged } = await monitor();
    if (verdict === 'failed') failed++;
    if (verdict === 'passed') passed++;
    if (verdict === 'passed' && whatChanged !== 'nothing') spoke++;
    if (verdict === 'passed' && ms !== undefined) times.push(ms);
    console.error(`Run ${runs + 1}: ${verdict} in ${ms} ms: ${error ?? whatChanged}`);
  }
  const range = `${times.length} were timed, at ${Math.min(...times)} to ${Math.max(...times)} ms`;
  console.log(`Of ${runs} runs, ${failed} failed and ${passed} passed. ${range}. What changed spoke in ${spoke}.`);
  return passed === wanted && failed + spoke === 0;
}
