import { cpus, loadavg } from 'node:os';
import { median } from './meter.ts';
import { printTable, transaction, withRig } from './rig.ts';

// What page_metrics adds to a test's Global time. Run `npm run build` first. The argument is the number of pairs.

const PAIRS = Number(process.argv[2] ?? 21);
const TARGET_PERCENT = 10;

await withRig(async (rig) => {
  const spec = rig.file(transaction(rig));
  const secondsWith = async (on: boolean): Promise<number> => {
    const { values } = await rig.monitor(spec, { page_metrics: on, max_concurrent: 100 });
    if ('Page LCP' in values !== on)
      throw new Error(`page_metrics is ${on}, and the modules are ${Object.keys(values)}.`);
    return Number(values['Global time']);
  };

  const pairs: { off: number; on: number }[] = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    // Each goes first in turn, so that a drift in the machine's load favours neither.
    const onFirst = pair % 2 === 1;
    const [first, second] = [await secondsWith(onFirst), await secondsWith(!onFirst)];
    pairs.push(onFirst ? { on: first, off: second } : { off: first, on: second });
  }

  const percents = pairs.map(({ off, on }) => Math.round((on / off - 1) * 1000) / 10).sort((a, b) => a - b);
  const middleHalf = [0.25, 0.75].map((share) => percents[Math.floor(PAIRS * share)]).join(' to ');
  console.log(`${PAIRS} pairs on ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[1]?.toFixed(1)}`);
  printTable(
    ['Off (s)', 'On (s)', 'Median added (%)', 'Middle half (%)', 'Target (%)'],
    [
      [
        median(pairs.map(({ off }) => off)),
        median(pairs.map(({ on }) => on)),
        median(percents),
        middleHalf,
        `under ${TARGET_PERCENT}`,
      ],
    ],
  );
  process.exitCode = median(percents) < TARGET_PERCENT ? 0 : 1;
});
