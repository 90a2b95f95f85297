/** Locations whose workers play a script, for the tests of all that chooses between them. */
import { setImmediate as turn } from 'node:timers/promises';
import { type Frame, frameLines, GLOBAL_SETUP, type PlannedTest } from '../../docker/protocol/frames.ts';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { Backend, Session } from '../../runner/backends/backend.ts';
import { Deadline } from '../../runner/deadline.ts';
import { Fault, type FaultKind } from '../../runner/fault.ts';
import type { Policy } from '../../runner/locations/location.ts';
import { runAtLocations } from '../../runner/locations/run-at-locations.ts';
import { vote } from '../../runner/locations/vote.ts';
import type { Job } from '../../runner/plan/job.ts';
import type { Plan, PlannedJob } from '../../runner/plan/plan.ts';
import type { Outage } from '../../runner/verdict/verdicts.ts';
import { attempt, begun, FINISHED, failing, plan } from './frames.ts';

export interface Worker {
  /** `refused` fails at once, and `silent` never answers. */
  dead?: 'refused' | 'silent';
  /** It answers, and then cannot start a job. */
  cannot?: FaultKind;
  noBrowser?: boolean;
  /** The site fails `globalSetup` from there, before any test is listed. */
  blocked?: boolean;
  /** The tests that fail from there. */
  fails?: string[];
  /** The test during which the runner loses sight of the job, which goes on as far as it may. */
  lostIn?: string;
  /** The loss is not noticed. */
  quietly?: boolean;
  /** Like a Swarm, it has no way into a running job. */
  oneWay?: boolean;
}

export interface Script extends Partial<Policy> {
  /** The titles of each job's tests. Those that start with `serial` are one group. */
  jobs?: string[][];
  retries?: number;
  outages?: Outage[];
}

const fault = (kind: FaultKind) => new Fault(kind, `A fault of ${kind}.`, { remedy: 'Mend it.' });

/** `acts` is what the site saw, as `test@location`. */
export async function surveyed(workers: Record<string, Worker>, script: Script = {}) {
  const { mode = 'failover', quorum, jobs = [['a', 'b', 'c']], retries = 0, outages } = script;
  const acts: string[] = [];
  const run = new Deadline({ totalMs: 600_000 });
  const list = Object.entries(workers).map(([name, worker]) => {
    const deadline = run.branch();
    return { name, deadline, backend: backendOf(worker, deadline, jobs, acts) };
  });
  const planned = jobs.map((_, index) => ({
    label: `job ${index}`,
    image: String(index),
    titleParts: ({ titles }: PlannedTest) => titles,
    spec: { env: {}, args: [], options: { overrides: { retries } } },
  }));
  const located = await runAtLocations(
    { jobs: planned as PlannedJob[], warnings: [] } as unknown as Plan,
    { list, policy: { mode, quorum } },
    { redactor: new Redactor(), outages },
  );
  return { ...vote(located), acts };
}

function backendOf(worker: Worker, { signal }: Deadline, jobs: string[][], acts: string[]): Backend {
  let lost = false;
  const permits: string[] = [];
  const hand: Backend['hand'] = async (_job, { path }) => void permits.push(path);
  const hang = () =>
    new Promise<never>((_, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
    });
  const reach = async () => {
    if (worker.dead === 'silent' || (lost && worker.quietly)) await hang();
    if (worker.dead || lost) throw fault('ssh');
  };

  async function run({ image, spec }: Job, session: Session) {
    await reach();
    if (worker.cannot) throw fault(worker.cannot);
    const { only, askFirst, overrides } = spec.options;
    const send = (...frames: Frame[]) => {
      for (const frame of lost ? [] : frames)
        for (const line of frameLines(session.nonce, frame)) session.onOutput(Buffer.from(line));
    };
    if (worker.blocked) {
      send(...plan([]), ...attempt(GLOBAL_SETUP, failing('Error: refused')), FINISHED);
      return {};
    }
    const titles = (jobs[Number(image)] ?? []).filter((title) => only?.includes(title) ?? true);
    const [hello, listing] = plan(titles, { retries: overrides.retries }) as [Frame, Frame & { type: 'plan' }];
    for (const test of listing.tests) if (test.id.startsWith('serial')) test.serial = 'group';
    send(hello, listing);

    for (const id of titles) {
      if (askFirst) {
        send({ type: 'ask', id });
        await turn();
        if (!permits.some((path) => path.includes(`/${id}.`))) break;
      }
      if (worker.noBrowser) {
        send(...attempt(id, { ...failing('Error: browserType.launch: Failed'), failedIn: 'Fixture "browser"' }));
        continue;
      }
      acts.push(`${id}@${spec.env.PANDORA_LOCATION}`);
      if (id === worker.lostIn) {
        send(...begun(id));
        lost = true;
      }
      send(...attempt(id, worker.fails?.includes(id) ? failing('Error: refused') : {}));
    }
    send(FINISHED);
    await reach();
    return {};
  }

  const backend = { width: 1, hand: worker.oneWay ? undefined : hand, connect: reach, ping: reach, run };
  return { ...backend, install: async (job) => ({ job, place: 'there' }), release: async () => {} } as Backend;
}
