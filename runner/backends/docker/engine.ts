import type { Readable } from 'node:stream';
import type {
  ContainerCreateOptions,
  ContainerInfo,
  ContainerInspectInfo,
  ImageInfo,
  ImageInspectInfo,
  NetworkInspectInfo,
} from 'dockerode';
import { Fault } from '../../fault.ts';
import { Connection, refused } from './connection.ts';

export interface EngineInfo {
  NCPU: number;
  MemTotal: number;
  SystemTime: string;
}

export interface Volume {
  Name: string;
  Labels: Record<string, string>;
  CreatedAt: string;
}

/** Podman sorts a listing only when it is given a limit. */
const NO_LIMIT = 1_000_000;

/** Podman's own states, as Docker would call them. */
const STATES: Record<string, string> = {
  configured: 'created',
  initialized: 'created',
  stopping: 'running',
  stopped: 'exited',
};

/** All that we ask of one Docker or Podman engine. Only Swarm's requests are elsewhere, in its own folder. */
export class Engine extends Connection {
  async ping(signal: AbortSignal): Promise<void> {
    await this.request('ping', signal, (docker) => docker.ping());
  }

  info(signal: AbortSignal): Promise<EngineInfo> {
    return this.request('info', signal, (docker) => docker.info());
  }

  /** As in `Podman 5.8.2 on linux/amd64`. It asks, since any socket or port may lead to either product. */
  async describe(signal: AbortSignal): Promise<string> {
    const { Components = [], Version, Os, Arch } = await this.request('version', signal, (docker) => docker.version());
    const product = Components.some(({ Name }) => Name.startsWith('Podman')) ? 'Podman' : 'Docker';
    return `${product} ${Version} on ${Os}/${Arch}`;
  }

  /** Resolves with the new container's id. */
  async create(options: ContainerCreateOptions, signal: AbortSignal): Promise<string> {
    const { name, Image = '', Entrypoint = [], Cmd = [], HostConfig } = options;
    const flags = `${HostConfig?.AutoRemove ? '--rm ' : ''}--init --cap-drop ALL --memory ${HostConfig?.Memory} --name ${name}`;
    const command = `create ${flags} ${[Image, Entrypoint, Cmd].flat().join(' ')}`;
    try {
      return (
        await this.request(command, signal, (docker, abortSignal) =>
          docker.createContainer({ ...options, abortSignal }),
        )
      ).id;
    } catch (cause) {
      throw refused(cause, 404) && /image/i.test(cause.reason) ? this.#missingImage(Image, cause) : cause;
    }
  }

  /** The containers that carry a label, running or not, oldest first. */
  async list(label: string, signal: AbortSignal): Promise<ContainerInfo[]> {
    const newestFirst = await this.request(`ps -a --filter label=${label}`, signal, (docker, abortSignal) =>
      docker.listContainers({ all: true, limit: NO_LIMIT, filters: { label: [label] }, abortSignal }),
    );
    return newestFirst
      .reverse()
      .map((container) => ({ ...container, State: STATES[container.State] ?? container.State }));
  }

  inspect(id: string, signal: AbortSignal): Promise<ContainerInspectInfo> {
    return this.request(`inspect ${short(id)}`, signal, (docker) => docker.getContainer(id).inspect());
  }

  async rename(id: string, name: string, signal: AbortSignal): Promise<void> {
    await this.request(`rename ${short(id)} ${name}`, signal, (docker, abortSignal) =>
      docker.getContainer(id).rename({ name, abortSignal }),
    );
  }

  /** Unpacks a tar stream in the container's folder `path`. */
  async put(id: string, path: string, tar: Readable, signal: AbortSignal): Promise<void> {
    await this.request(`cp - ${short(id)}:${path}`, signal, (docker, abortSignal) =>
      docker.getContainer(id).putArchive(tar, { path, abortSignal }),
    );
  }

  /** Gives `read` a file of the container as a tar stream. Resolves with nothing if there is no such file. */
  get<T>(id: string, path: string, signal: AbortSignal, read: (tar: Readable) => Promise<T>): Promise<T | undefined> {
    return this.request(`cp ${short(id)}:${path} -`, signal, async (docker, abortSignal) =>
      read((await docker.getContainer(id).getArchive({ path, abortSignal })) as Readable),
    ).catch(unlessMissing);
  }

  /** The container's stdout and stderr, multiplexed. */
  attach(id: string, signal: AbortSignal): Promise<Readable> {
    return this.request(`attach ${short(id)}`, signal, async (docker, abortSignal) => {
      const options = { stream: true, stdout: true, stderr: true, abortSignal };
      return (await docker.getContainer(id).attach(options)) as unknown as Readable;
    });
  }

  async start(id: string, signal: AbortSignal): Promise<void> {
    await this.request(`start ${short(id)}`, signal, (docker, abortSignal) =>
      docker.getContainer(id).start({ abortSignal }),
    );
  }

  /** Sends a signal to the container's main process. */
  async notify(id: string, name: NodeJS.Signals, signal: AbortSignal): Promise<void> {
    await this.request(`kill --signal ${name} ${short(id)}`, signal, (docker, abortSignal) =>
      docker.getContainer(id).kill({ signal: name, abortSignal }),
    );
  }

  /** Resolves with the exit code once the container meets the condition; with nothing if it was gone already. */
  async wait(id: string, condition: 'not-running' | 'removed', signal: AbortSignal): Promise<number | undefined> {
    const exit: { StatusCode?: number } | undefined = await this.request(
      `wait ${short(id)}`,
      signal,
      (docker, abortSignal) => docker.getContainer(id).wait({ condition, abortSignal }),
    ).catch(unlessMissing);
    return exit?.StatusCode;
  }

  /** Kills and removes a container, with its anonymous volumes. Already gone is success. */
  async remove(id: string, signal: AbortSignal): Promise<void> {
    await this.request(`rm -fv ${short(id)}`, signal, (docker, abortSignal) =>
      docker.getContainer(id).remove({ force: true, v: true, abortSignal }),
    ).catch((thrown: unknown) => (refused(thrown, 409) ? this.wait(id, 'removed', signal) : unlessMissing(thrown)));
  }

  /** Makes an image of a container. The image inherits the container's labels. */
  async commit(id: string, image: string, signal: AbortSignal): Promise<void> {
    const [repo, tag] = image.split(':');
    await this.request(`commit ${short(id)} ${image}`, signal, (docker, abortSignal) =>
      docker.getContainer(id).commit({ repo, tag, abortSignal }),
    );
  }

  /** Resolves with nothing if the engine lacks the image. */
  findImage(image: string, signal: AbortSignal): Promise<ImageInspectInfo | undefined> {
    return this.request(`image inspect ${image}`, signal, (docker) => docker.getImage(image).inspect()).catch(
      unlessMissing,
    );
  }

  async hasImage(image: string, signal: AbortSignal): Promise<boolean> {
    return (await this.findImage(image, signal)) !== undefined;
  }

  /** Rejects with a fault for the user if the engine lacks the image. */
  async inspectImage(image: string, signal: AbortSignal): Promise<ImageInspectInfo> {
    const found = await this.findImage(image, signal);
    if (!found) throw this.#missingImage(image);
    return found;
  }

  listImages(label: string, signal: AbortSignal): Promise<ImageInfo[]> {
    return this.request(`images --filter label=${label}`, signal, (docker, abortSignal) =>
      docker.listImages({ filters: { label: [label] }, abortSignal }),
    );
  }

  async removeImage(image: string, signal: AbortSignal): Promise<void> {
    await this.request(`rmi ${image}`, signal, (docker) => docker.getImage(image).remove());
  }

  /** Begins a pull, and resolves with the engine's messages about it, as lines of JSON. */
  async pull(image: string, signal: AbortSignal): Promise<Readable> {
    return (await this.request(`pull ${image}`, signal, (docker, abortSignal) =>
      docker.pull(image, { abortSignal }),
    )) as Readable;
  }

  /** Resolves with nothing if the engine has no such network. */
  findNetwork(network: string, signal: AbortSignal): Promise<NetworkInspectInfo | undefined> {
    return this.request(`network inspect ${network}`, signal, (docker) =>
      docker.getNetwork(encodeURIComponent(network)).inspect(),
    ).catch(unlessMissing);
  }

  /** Having one of that name already is success. */
  async createVolume(Name: string, Labels: Record<string, string>, signal: AbortSignal): Promise<void> {
    await this.request(`volume create ${Name}`, signal, (docker, abortSignal) =>
      docker.createVolume({ Name, Labels, abortSignal }),
    );
  }

  async listVolumes(label: string, signal: AbortSignal): Promise<Volume[]> {
    const { Volumes } = await this.request(`volume ls --filter label=${label}`, signal, (docker, abortSignal) =>
      docker.listVolumes({ filters: { label: [label] }, abortSignal }),
    );
    return (Volumes ?? []) as unknown as Volume[];
  }

  async removeVolume(name: string, signal: AbortSignal): Promise<void> {
    await this.request(`volume rm ${name}`, signal, (docker) => docker.getVolume(name).remove());
  }

  #missingImage(image: string, cause?: unknown): Fault {
    return new Fault('image', `Image ${image} is not on ${this.name}.`, {
      remedy: `Set pull_image, or run there: ${this.product.toLowerCase()} pull ${image}`,
      cause,
    });
  }
}

/** An id as the engine's own commands show it. */
export function short(id: string): string {
  return id.slice(0, 12);
}

function unlessMissing(thrown: unknown): undefined {
  if (!refused(thrown, 404)) throw thrown;
}
