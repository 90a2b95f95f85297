import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpack } from '../../../../docker/swarm/load.ts';
import { pack, payloadsOf } from '../../../../runner/backends/swarm/secret-payload.ts';
import type { JobFile } from '../../../../runner/source/job-file.ts';
import { tempDir, writeTree } from '../../../support/files.ts';
import { anyText, holds } from '../../../support/property.ts';

const { signal } = new AbortController();

function payloadsWith(tree: Record<string, Uint8Array>) {
  const dir = writeTree(tree);
  const files = Object.keys(tree).map((name): JobFile => ({ path: `work/${name}`, from: join(dir, name) }));
  const job = {
    image: 'image',
    files,
    generated: [],
    spec: { cwd: 'work', args: [], env: {}, options: { overrides: {} } },
  };
  return payloadsOf(job, { nonce: 'nonce', budgetMs: 1, modules: '/modules' }, signal);
}

test('files, modes, links and empty folders arrive as they were', async () => {
  const [bytes, dir] = [randomBytes(300_000), tempDir()];
  const from = join(writeTree({ tool: bytes }), 'tool');
  chmodSync(from, 0o755);
  const files: JobFile[] = [
    { path: 'bin/año\n2', from },
    { path: 'gone', from: `${from}-gone` },
    { path: 'empty', folder: true },
    { path: 'link', link: 'bin' },
    { path: 'blank', content: '' },
  ];
  await unpack(await pack(files, signal), dir);

  expect(readdirSync(dir).sort()).toEqual(['bin', 'blank', 'empty', 'link']);
  expect(readFileSync(join(dir, 'bin/año\n2')).equals(bytes)).toBe(true);
  expect(['bin/año\n2', 'blank'].map((path) => statSync(join(dir, path)).mode & 0o100)).toEqual([0o100, 0]);
  expect([readlinkSync(join(dir, 'link')), readdirSync(join(dir, 'empty'))]).toEqual(['bin', []]);
});

test('any texts arrive as they were', async () => {
  const dir = tempDir();
  await holds(
    fc.asyncProperty(fc.array(anyText), async (texts) => {
      await unpack(
        await pack(
          texts.map((content, index) => ({ path: String(index), content })),
          signal,
        ),
        dir,
      );
      expect(texts.map((_, index) => readFileSync(join(dir, String(index))))).toEqual(
        texts.map((text) => Buffer.from(text)),
      );
    }),
    50,
  );
});

test('the task has a whole secret to itself, counted after compression', async () => {
  const payloads = await payloadsWith({ noise: randomBytes(498 * 1024), zeros: Buffer.alloc(5_000_000) });
  for (const payload of Object.values(payloads)) expect(payload.length).toBeLessThan(500 * 1024);
});

test('files past the limit are refused, and the largest are named', async () => {
  await expect(
    payloadsWith({ 'a.png': randomBytes(200 * 1024), 'b.pdf': randomBytes(301 * 1024) }),
  ).rejects.toMatchObject({
    kind: 'task',
    message: expect.stringContaining('limit of 500 KB. The largest: b.pdf (301 KB), a.png (200 KB).'),
  });
});

test("packing ends with its signal's reason", async () => {
  await expect(pack([{ path: 'a', content: '' }], AbortSignal.abort('stopped'))).rejects.toBe('stopped');
});
