import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Frame } from '../../../docker/protocol/frames.ts';
import { frameLines } from '../../../docker/protocol/frames.ts';
import { demux } from '../../../runner/backends/docker/demux.ts';
import { FrameReader } from '../../../runner/harvest/frame-reader.ts';
import { anyText, holds } from '../../support/property.ts';

const NONCE = 'f'.repeat(32);
const HELLO: Frame = { type: 'hello', node: 'v24' };
const chunkSizes = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1 });

function inChunks(bytes: Buffer, sizes: number[], take: (chunk: Buffer) => void): void {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length] ?? 1;
    take(bytes.subarray(at, at + size));
    at += size;
  }
}

function read(output: string | Buffer, sizes = [65_536]): { frames: Frame[]; stray: string } {
  const frames: Frame[] = [];
  const reader = new FrameReader(NONCE, (frame) => frames.push(frame));
  inChunks(Buffer.from(output), sizes, (chunk) => reader.push(chunk));
  return { frames, stray: reader.stray };
}

function framed(frame: unknown, nonce = NONCE): string {
  return [...frameLines(nonce, frame as Frame)].join('');
}

test('any frames come out as they went in, however chunked and whatever lies between their lines', () => {
  const frames = fc
    .tuple(anyText, fc.nat(400))
    .map(([text, times]): Frame => ({ type: 'warning', message: text.repeat(times) }));
  holds(
    fc.property(fc.array(frames, { maxLength: 5 }), anyText, chunkSizes, (sent, noise, sizes) => {
      const lines = sent.flatMap((frame) => [...frameLines(NONCE, frame)]);
      const imitation = framed(HELLO, '0'.repeat(32));
      expect(read(lines.map((line) => imitation + noise + line).join(''), sizes).frames).toEqual(sent);
    }),
  );
});

test('any bytes, even behind the nonce, neither throw nor hide the next frame', () => {
  holds(
    fc.property(fc.uint8Array({ maxLength: 300 }), chunkSizes, (bytes, sizes) => {
      const output = Buffer.concat([Buffer.from(`${NONCE}.`), bytes, Buffer.from(framed(HELLO))]);
      expect(read(output, sizes).frames).toEqual([HELLO]);
    }),
  );
});

test('a frame that is cut short, has no type or is too large is dropped', () => {
  expect(read(framed(HELLO).slice(0, -5)).frames).toEqual([]);
  const huge = { type: 'warning', message: 'x'.repeat(17 * 2 ** 20) };
  expect(read([null, { id: 1 }, huge, HELLO].map((frame) => framed(frame)).join('')).frames).toEqual([HELLO]);
});

test('only the end of other output is kept', () => {
  const { stray } = read(`${'x'.repeat(1e6)}\nnode: no existió\n`);
  expect(stray).toMatch(/^…x+…\nnode: no existió\n$/);
  expect(stray.length).toBeLessThan(2100);
});

test("Docker's multiplexed stream is split, however chunked", () => {
  const blocks = fc.array(fc.tuple(fc.constantFrom(1, 2), fc.uint8Array({ maxLength: 40 })));
  holds(
    fc.property(blocks, fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }), (sent, sizes) => {
      const stream = sent.flatMap(([kind, body]) => [kind, 0, 0, 0, 0, 0, 0, body.length, ...body]);
      const [out, errors]: [number[], number[]] = [[], []];
      const split = demux(
        (chunk) => out.push(...chunk),
        (chunk) => errors.push(...chunk),
      );
      inChunks(Buffer.from(stream), sizes, split);
      const bodies = (wanted: number) => sent.flatMap(([kind, body]) => (kind === wanted ? [...body] : []));
      expect([out, errors]).toEqual([bodies(1), bodies(2)]);
    }),
  );
});
