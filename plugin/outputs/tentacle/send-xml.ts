import { plural } from '../../../docker/common/words.ts';
import { explain } from '../../../runner/fault.ts';
import type { Trace } from '../../../runner/scope.ts';
import type { Agent } from '../../report/agent.ts';
import type { Placement } from '../placement.ts';
import { dataFiles } from '../xml/data-file.ts';
import { FileSender } from './file-sender.ts';
import { Outbox } from './outbox.ts';
import { serverName, type TentacleOptions } from './tentacle-options.ts';

export interface SendOptions {
  tentacle: TentacleOptions;
  /** The folder that holds the outbox. */
  tempDir: string;
  /** Once it aborts, what has not been sent goes to the outbox. */
  signal: AbortSignal;
  trace: Trace;
}

/** Counts of files. */
interface Tally {
  fresh: number;
  late: number;
  refused: number;
  /** Refused too often to be kept. */
  abandoned: number;
  /** Pushed out of the outbox by its limits. */
  dropped: number;
  /** Neither sent nor kept. */
  lost: number;
  waiting: number;
}

const MAX_REFUSALS = 3;

/** Sends what earlier runs left, oldest first, and then `agents`. What the server does not take waits in the outbox. */
export async function sendXml(
  agents: readonly Agent[],
  placement: Placement,
  { tentacle, tempDir, signal, trace }: SendOptions,
): Promise<{ line: string; complete: boolean }> {
  const files = dataFiles(agents, placement, new Date());
  const tally: Tally = { fresh: 0, late: 0, refused: 0, abandoned: 0, dropped: 0, lost: 0, waiting: 0 };
  await using outbox = new Outbox(tempDir, serverName(tentacle));
  using sender = new FileSender(tentacle, signal, trace);

  await sendBacklog(outbox, sender, tally);
  for (const file of files) {
    const outcome = await sender.send(file);
    if (outcome === 'refused') tally.refused += 1;
    if (outcome === 'delivered') tally.fresh += 1;
    else if (!(await outbox.add(file.dated(), outcome === 'refused' ? 1 : 0))) tally.lost += 1;
  }
  tally.dropped = await outbox.trim();
  // With nothing unsent here, whatever is in the outbox is another runner's to report.
  const complete = !sender.fault && tally.refused + tally.dropped === 0;
  if (!complete) tally.waiting = await outbox.waiting();

  const late = tally.late > 0 ? `, and ${count(tally.late)} from earlier runs` : '';
  const headline = `Delivered ${tally.fresh} of ${count(files.length)} to ${serverName(tentacle)}${late}.`;
  return { line: [headline, ...troubles(tally, sender, outbox)].join(' '), complete };
}

async function sendBacklog(outbox: Outbox, sender: FileSender, tally: Tally): Promise<void> {
  for await (const file of outbox.claims()) {
    const outcome = await sender.send(file);
    const refusals = file.refusals + (outcome === 'refused' ? 1 : 0);
    if (outcome === 'delivered') tally.late += 1;
    if (outcome === 'refused') tally.refused += 1;
    if (refusals >= MAX_REFUSALS) tally.abandoned += 1;
    await (outcome === 'delivered' || refusals >= MAX_REFUSALS ? file.remove() : file.release(refusals));
    if (sender.gaveUp) return;
  }
}

function troubles(tally: Tally, { fault, refusals }: FileSender, { path, trouble }: Outbox): string[] {
  return [
    fault && explain(fault),
    tally.refused > 0 && `The server refused ${count(tally.refused)} (${[...refusals].join('; ')}): check its limits.`,
    tally.abandoned > 0 && `Dropped ${count(tally.abandoned)} refused ${MAX_REFUSALS} times.`,
    tally.dropped > 0 && `Dropped the oldest ${count(tally.dropped)}, past the outbox's limits.`,
    tally.waiting > 0 && `Kept ${count(tally.waiting)} for the next run in ${path}.`,
    tally.lost > 0 && `Lost ${count(tally.lost)}.`,
    trouble && `The outbox ${path} cannot be used (${trouble}): mend or remove it, or give -T another folder.`,
  ].filter((sentence) => typeof sentence === 'string');
}

function count(files: number): string {
  return plural(files, 'XML file');
}
