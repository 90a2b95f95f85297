/** Gives up on a location that has stopped answering, while there is still time to use another. */
import { Fault } from '../fault.ts';
import type { Journal } from '../harvest/journal.ts';
import type { Observer } from '../harvest/observations.ts';
import type { Location } from './location.ts';

/** How much later than the quickest a location may answer. */
const PING_SECONDS = 5;

/** A running job sends a frame every second. */
const SILENCE_SECONDS = 8;

const REMEDY = 'Check that its worker is up and not overloaded, and the network to it.';

/**
 * Calls every location at once, so that the dead ones cost their wait only once, and a dead standby is known before it
 * is needed. Each promise gives the fault of a location that did not answer.
 */
export function pingLocations(list: readonly Location[]): Map<Location, Promise<Fault | undefined>> {
  const pending = new Set(list);
  const call = async (location: Location): Promise<Fault | undefined> => {
    try {
      await location.backend.connect();
      await location.backend.ping();
      // While none has answered, the delay may be on this side, and there is no other to turn to.
      setTimeout(giveUp, PING_SECONDS * 1000).unref();
      return undefined;
    } catch (thrown) {
      return Fault.from(thrown);
    } finally {
      pending.delete(location);
    }
  };
  const giveUp = (): void => {
    const fault = new Fault('engine', `The worker did not answer within ${PING_SECONDS} s.`, { remedy: REMEDY });
    for (const { deadline } of pending) deadline.abandon(fault);
  };
  return new Map(list.map((location) => [location, call(location)]));
}

/** Listens to a location's jobs and, while none is running, as during an install or a queue, pings it. */
export function watchForSilence({ backend, deadline }: Location): { observe: Observer } & Disposable {
  const running = new Set<Readonly<Journal>>();
  // Counted in ticks, so that a stall of this process does not pass for the worker's.
  let quietSeconds = 0;
  const heard = (): void => {
    quietSeconds = 0;
  };
  const ticks = setInterval(() => {
    quietSeconds += 1;
    if (quietSeconds === 2 && running.size === 0) backend.ping().then(heard, () => {});
    if (quietSeconds > SILENCE_SECONDS)
      deadline.abandon(new Fault('engine', `The worker fell silent for ${SILENCE_SECONDS} s.`, { remedy: REMEDY }));
  }, 1000);
  return {
    observe: (_frame, journal) => {
      heard();
      if (journal.end) running.delete(journal);
      else running.add(journal);
    },
    [Symbol.dispose]: () => clearInterval(ticks),
  };
}
