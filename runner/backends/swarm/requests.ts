/** The requests that the Swarm worker makes of a manager. */
import type { Readable } from 'node:stream';
import type { ServiceSpec } from 'dockerode';
import { refused } from '../docker/connection.ts';
import { type Engine, short } from '../docker/engine.ts';
import { LABEL } from '../docker/labels.ts';

/** A service or a secret. */
export interface SwarmObject {
  kind: 'service' | 'secret';
  ID: string;
  CreatedAt: string;
  Spec: { Name: string; Labels: Record<string, string> };
}

/** What Swarm calls a task: one attempt to run a service's container. Here a task is Pandora's. */
export interface Replica {
  ServiceID: string;
  NodeID?: string;
  DesiredState: string;
  Status: { State: string; Err?: string; ContainerStatus?: { ExitCode?: number } };
}

export interface SwarmNode {
  ID: string;
  Spec: { Availability: string };
  Status: { State: string; Addr?: string };
  Description?: { Hostname?: string; Resources?: { MemoryBytes?: number } };
}

export async function createSecret(
  engine: Engine,
  { data, ...spec }: SwarmObject['Spec'] & { data: Buffer },
  signal: AbortSignal,
): Promise<string> {
  const { id } = await engine.request(`secret create ${spec.Name} -`, signal, (docker, abortSignal) =>
    docker.createSecret({ ...spec, Data: data.toString('base64'), abortSignal }),
  );
  return id;
}

export async function createService(engine: Engine, spec: ServiceSpec, signal: AbortSignal): Promise<string> {
  const command = `service create --restart-condition none --init --cap-drop ALL --name ${spec.Name}`;
  // The first argument is the registry's credentials, of which there are none.
  const { id } = await engine.request(command, signal, (docker, abortSignal) =>
    docker.createService({} as never, { ...spec, abortSignal } as ServiceSpec),
  );
  return id;
}

/** All the services or secrets that carry our label. */
export async function listOurs(engine: Engine, kind: SwarmObject['kind'], signal: AbortSignal): Promise<SwarmObject[]> {
  const listed = await engine.request<unknown[]>(
    `${kind} ls --filter label=${LABEL.task}`,
    signal,
    (docker, abortSignal) => {
      const options = { filters: { label: [LABEL.task] }, abortSignal };
      return kind === 'service' ? docker.listServices(options) : docker.listSecrets(options);
    },
  );
  return (listed as SwarmObject[]).map((object) => ({ ...object, kind }));
}

/** Already gone is success. */
export async function removeObject(
  engine: Engine,
  { kind, ID }: Pick<SwarmObject, 'kind' | 'ID'>,
  signal: AbortSignal,
): Promise<void> {
  try {
    await engine.request(`${kind} rm ${short(ID)}`, signal, (docker) =>
      kind === 'service' ? docker.getService(ID).remove() : docker.getSecret(ID).remove(),
    );
  } catch (thrown) {
    if (!refused(thrown, 404)) throw thrown;
  }
}

/** The replicas of a task's services. Unlike a service's id, the label still finds them once it has been removed. */
export function listReplicas(engine: Engine, key: string, signal: AbortSignal): Promise<Replica[]> {
  const label = `${LABEL.key}=${key}`;
  return engine.request(`service ps --filter label=${label}`, signal, (docker, abortSignal) =>
    docker.listTasks({ filters: { label: [label] }, abortSignal }),
  );
}

export function listNodes(engine: Engine, signal: AbortSignal): Promise<SwarmNode[]> {
  return engine.request('node ls', signal, (docker) => docker.listNodes());
}

/** A service's stdout and stderr from their start, multiplexed. The stream stays open after its container has ended. */
export function openLog(engine: Engine, id: string, signal: AbortSignal): Promise<Readable> {
  return engine.request(`service logs --follow --raw ${short(id)}`, signal, async (docker, abortSignal) => {
    const options = { follow: true, stdout: true, stderr: true, abortSignal };
    return (await docker.getService(id).logs(options)) as unknown as Readable;
  });
}
