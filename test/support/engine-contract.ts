import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { archive } from '../../runner/backends/archive.ts';
import { confined, droppedLimits } from '../../runner/backends/docker/confinement.ts';
import { nameTaken } from '../../runner/backends/docker/connection.ts';
import { demux } from '../../runner/backends/docker/demux.ts';
import { Engine } from '../../runner/backends/docker/engine.ts';
import { imageName, surplus } from '../../runner/backends/docker/install/images.ts';
import { CONTRACT_IMAGE } from './engine.ts';

export interface EngineUnderTest {
  host: string;
  product: 'Docker' | 'Podman';
  dropsLimits?: boolean;
}

/** All that the runner counts on from an engine, as tests of the current suite. */
export function testEngineContract(current: () => EngineUnderTest): void {
  function open() {
    vi.stubEnv('DOCKER_HOST', current().host);
    const [engine, signal, label] = [new Engine(() => {}), AbortSignal.timeout(170_000), `contract-${randomUUID()}`];
    vi.unstubAllEnvs();
    const list = () => engine.list(label, signal);
    onTestFinished(async () => {
      await Promise.all((await list()).map(({ Id }) => engine.remove(Id, signal)));
    });
    const create = (name: string, args = ['--version'], image = CONTRACT_IMAGE) => {
      const options = confined(image, args, { memoryLimitMb: 256, network: '' });
      return engine.create({ ...options, name: `${label}-${name}`, Labels: { [label]: '' } }, signal);
    };
    return { engine, signal, label, list, create };
  }

  test('it gives a name to one container only, lists them oldest first, and renames one that has not started', async () => {
    const { engine, signal, label, list, create } = open();
    const ids: string[] = [];
    for (const name of 'fbdace') ids.push(await create(name));
    expect(await create('a').catch(nameTaken)).toBe(true);

    await engine.rename(String(ids[0]), `${label}-z`, signal);
    expect((await list()).map(({ Id, Names, State }) => [Id, Names, State])).toEqual(
      [...'zbdace'].map((name, index) => [ids[index], [`/${label}-${name}`], 'created']),
    );
  });

  test('it says who it is, that an image is missing, and which limits it drops', async () => {
    const { engine, signal, create } = open();
    const { product, dropsLimits } = current();
    expect(await engine.describe(signal)).toMatch(new RegExp(`^${product} \\d+\\.\\d+`));
    await expect(create('a', [], 'absent:1')).rejects.toMatchObject({
      kind: 'image',
      remedy: expect.stringContaining(`${product.toLowerCase()} pull absent:1`),
    });
    expect(await droppedLimits(engine, await create('a'), signal)).toEqual(
      dropsLimits ? [expect.stringContaining('memory_limit_mb and the limit on processes')] : [],
    );
  });

  test('it takes files before the start, keeps the two outputs apart, and removes the container at its end', async () => {
    const { engine, signal, list, create } = open();
    const id = await create('a', ['/job/main.cjs']);
    const content = `console.log('out'); console.error('err'); setTimeout(() => process.exit(3), 1000);`;
    await engine.put(id, '/', archive('/job', [{ path: 'main.cjs', content }]), signal);
    const [stream, out, err] = [await engine.attach(id, signal), [] as Buffer[], [] as Buffer[]];
    const [, , code] = await Promise.all([
      engine.drain(stream, signal, demux(out.push.bind(out), err.push.bind(err))),
      engine.start(id, signal),
      engine.wait(id, 'removed', signal),
    ]);
    expect([out.join(''), err.join(''), code, await list()]).toEqual(['out\n', 'err\n', 3, []]);
  });

  test('it signals a container that is attached anew, and removes one that ignores signals, for two callers at once', async () => {
    const { engine, signal, list, create } = open();
    const program = `process.on('SIGTERM', () => {});
      process.on('SIGUSR2', () => console.log(/CapBnd.*/.exec(fs.readFileSync('/proc/self/status'))[0]));
      console.log('ready');
      setInterval(() => {}, 1000);`;
    const id = await create('a', ['-e', program]);
    const answerTo = async (prompt: () => Promise<void>) => {
      const out: Buffer[] = [];
      const stream = await engine.attach(id, signal);
      const onChunk = demux(out.push.bind(out), () => {});
      await Promise.all([engine.drain(stream, signal, onChunk, () => out.join('').endsWith('\n')), prompt()]);
      return out.join('');
    };
    expect(await answerTo(() => engine.start(id, signal))).toBe('ready\n');
    expect(await answerTo(() => engine.notify(id, 'SIGUSR2', signal))).toMatch(/\s0{16}\n/);

    await Promise.all([engine.remove(id, signal), engine.remove(id, signal)]);
    expect(await list()).toEqual([]);
  });

  test("it commits a container as an image, with the container's labels and under a name that pruning knows", async () => {
    const { engine, signal, label, create } = open();
    await engine.commit(await create('a'), imageName(label), signal);
    const [image] = await engine.listImages(label, signal);
    const newer = [1, 2, 3].map((n) => ({ ...image, RepoTags: [imageName(`${n}`)], Created: 2 ** 40 }));
    const [name = ''] = surplus([image, ...newer], '1');
    await engine.removeImage(name || image.Id, signal);
    expect([name, await engine.hasImage(imageName(label), signal)]).toEqual([imageName(label), false]);
  });
}
