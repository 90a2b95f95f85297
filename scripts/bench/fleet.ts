/** Many tasks started at once on one engine, each under Pandora's `timeout`. */
import { median, quiet } from './meter.ts';
import { printTable, type Rig, transaction } from './rig.ts';

const TASKS = 30;

export async function fleet(rig: Rig): Promise<void> {
  const spec = rig.file(transaction(rig));
  const rows = [];
  for (const timeout of ['300', '30']) {
    await quiet();
    const startedMs = performance.now();
    const start = (_: unknown, n: number): ReturnType<Rig['attempt']> =>
      rig.attempt(spec, { agent_prefix: `${timeout}-${n} ` }, { under: ['timeout', timeout] });
    const runs = await Promise.all(Array.from({ length: TASKS }, start));
    const passed = runs.filter(({ summary }) => summary.Passed === 1);
    const busy = runs.filter(({ summary }) => /^Worker busy/.test(String(summary.Fault)));
    const failed = runs.filter(({ summary }) => summary.Failed !== 0);
    const seconds = passed.map(({ values }) => Number(values['Global time']));
    const times = `${median(seconds).toFixed(2)} s, ${Math.max(...seconds).toFixed(2)} s`;
    const others = TASKS - passed.length - busy.length - failed.length;
    rows.push([
      `${timeout} s`,
      passed.length,
      busy.length,
      others,
      failed.length,
      times,
      `${Math.round((performance.now() - startedMs) / 1000)} s`,
    ]);
  }
  printTable(
    [
      `${TASKS} at once, timeout`,
      'Passed',
      'Worker busy',
      'Other faults',
      'Site failures',
      'Test time: median, worst',
      'All done in',
    ],
    rows,
  );
}
