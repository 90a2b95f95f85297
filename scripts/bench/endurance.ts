/** What a task's kept container gains over many runs in a row. */
import { setTimeout as sleep } from 'node:timers/promises';
import { printTable, type Rig, transaction } from './rig.ts';

const RUNS = Number(process.env.BENCH_RUNS ?? 300);

/** Runs in the kept container. The image's files are shared with every other container, so they are left out. */
const CENSUS = `cat /proc/[0-9]*/status 2>/dev/null | awk '/^Name/ { n++ } /^RssAnon/ { kb += $2 } END { print int(kb / 1024), n }'
  find /pandora/run /tmp /dev/shm -type f | wc -l`;

export async function endurance(rig: Rig): Promise<void> {
  const [spec, task] = [rig.file(transaction(rig)), rig.task()];
  const ours = `--filter=label=pandora_playwright.task=${task}`;
  const rows = [];
  for (let run = 1; run <= RUNS; run++) {
    await rig.monitor(spec, { reuse_browser: true }, { task });
    // The last before each hundred stands for it, since the container is then replaced.
    if (run % 100 === 0 || (run % 20 !== 0 && run % 100 !== 99)) continue;
    await sleep(300);
    const containers = (await rig.docker('ps', '--all', '--quiet', ours)).split('\n');
    if (!containers[0]) throw new Error(`The container ended after run ${run}. It may have grown past its limit.`);
    const census = await rig.docker('exec', containers[0], 'sh', '-c', CENSUS);
    rows.push([run, ...census.split(/\s+/), containers.length]);
  }
  printTable(['After run', 'Memory, MB', 'Processes', 'Files', 'Containers'], rows);
}
