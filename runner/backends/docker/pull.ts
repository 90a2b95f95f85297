/** Pulling an image, and what the engine says of it meanwhile. */

import { sumOf } from '../../../docker/common/lists.ts';
import { Fault } from '../../fault.ts';
import { EngineRefusal } from './connection.ts';
import type { Engine } from './engine.ts';

/** An engine tells a layer's size only once it has begun on it, so there is no total of bytes. */
export interface PullProgress {
  layers: number;
  downloadedLayers: number;
  bytes: number;
}

/** One line of the engine's answer. */
interface Message {
  id?: string;
  status?: string;
  progressDetail?: { current?: number; total?: number };
  errorDetail?: { message?: string };
}

const PENDING = ['Pulling fs layer', 'Waiting', 'Downloading'];
const DOWNLOADED = ['Download complete', 'Extracting', 'Pull complete', 'Already exists'];

/** Pulls an image unless the engine has one of that name. The engine gives the pull up if this request ends early. */
export async function pullMissing(
  engine: Engine,
  image: string,
  signal: AbortSignal,
  onProgress: (progress: PullProgress) => void,
): Promise<void> {
  if (await engine.hasImage(image, signal)) return;
  const log = new PullLog();
  try {
    const answer = await engine.pull(image, signal);
    await engine.drain(answer.setEncoding('utf8'), signal, (chunk) => {
      log.read(chunk.toString());
      onProgress(log.progress);
    });
  } catch (thrown) {
    throw thrown instanceof EngineRefusal ? pullFailed(engine, image, thrown.reason) : thrown;
  }
  // Once it has begun, a pull fails inside an answer whose status says OK.
  if (!(await engine.hasImage(image, signal))) throw pullFailed(engine, image, log.error ?? 'it was broken off');
}

function pullFailed({ name, product }: Engine, image: string, reason: string): Fault {
  const command = product.toLowerCase();
  return new Fault(
    'image',
    `Image ${image} is not on ${name}, and could not be pulled: ${reason.replace(/\.$/, '')}.`,
    {
      remedy: `Check docker_image, and the worker's disk and its way to the registry. If that needs a login, run there: ${command} login, then ${command} pull ${image}`,
    },
  );
}

/** Adds up an engine's messages about one pull. Pure. */
export class PullLog {
  error?: string;
  readonly #layers = new Map<string, { bytes: number; total: number; downloaded: boolean }>();
  #unfinished = '';

  read(text: string): void {
    const lines = (this.#unfinished + text).split('\n');
    this.#unfinished = lines.pop() ?? '';
    for (const line of lines.filter((line) => line.trim())) this.#take(JSON.parse(line));
  }

  get progress(): PullProgress {
    const layers = [...this.#layers.values()];
    return {
      layers: layers.length,
      downloadedLayers: layers.filter(({ downloaded }) => downloaded).length,
      bytes: sumOf(layers, ({ bytes, total, downloaded }) => (downloaded ? total : bytes)),
    };
  }

  #take({ id, status = '', progressDetail, errorDetail }: Message): void {
    this.error ??= errorDetail?.message;
    if (!id || ![...PENDING, ...DOWNLOADED].includes(status)) return;
    const { current, total } = (status === 'Downloading' && progressDetail) || {};
    const known = this.#layers.get(id) ?? { bytes: 0, total: 0 };
    const downloaded = DOWNLOADED.includes(status);
    this.#layers.set(id, { bytes: current ?? known.bytes, total: total ?? known.total, downloaded });
  }
}
