/** The process that pulls an image for the runs that wait for it. It prints nothing: all goes to its record. */
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Engine } from '../../runner/backends/docker/engine.ts';
import { type PullProgress, pullMissing } from '../../runner/backends/docker/pull.ts';
import { Fault } from '../../runner/fault.ts';
import { thisOwner } from '../../runner/owner.ts';
import { openLink } from '../backends/open-link.ts';
import { PULL, type PullOrder } from '../backends/pull-record.ts';
import { EXIT, type ExitCode } from '../exit-code.ts';
import { StateStore } from '../state/store.ts';
import { processDeadline } from './time-limit.ts';

const PULL_HOURS = 2;
const RECORD_EVERY_MS = 500;

export async function run(): Promise<ExitCode> {
  const order = (await json(process.stdin)) as PullOrder;
  const [state, owner] = [new StateStore(), thisOwner()];
  let progress: PullProgress | undefined;
  const pulling = pull(order, state, (latest) => {
    progress = latest;
  });
  const ended = pulling.then(() => true).catch(() => true);
  while (!(await Promise.race([ended, sleep(RECORD_EVERY_MS)])))
    await state.write(PULL, order.key, { owner, progress });

  const fault = await pulling.catch(Fault.from);
  if (!fault) return EXIT.ok;
  await state.write(PULL, order.key, { owner, failure: failureOf(fault, order.image) });
  return EXIT.failed;
}

async function pull(order: PullOrder, state: StateStore, onProgress: (progress: PullProgress) => void): Promise<void> {
  const scope = { deadline: processDeadline(PULL_HOURS * 3600), trace: (): void => {} };
  await using engine = new Engine(scope.trace, await openLink(order, state, scope));
  await pullMissing(engine, order.image, scope.deadline.signal, onProgress);
}

function failureOf({ kind, message, remedy }: Fault, image: string): Pick<Fault, 'message' | 'remedy'> {
  if (kind === 'image') return { message, remedy };
  if (kind !== 'deadline') return { message: `The pull of ${image} was broken off. ${message}`, remedy };
  return {
    message: `The pull of ${image} had not ended after ${PULL_HOURS} hours.`,
    remedy: "Check the worker's way to the registry, or load the image there from a file.",
  };
}
