import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { EvidenceSender } from '../../../docker/evidence/sender.ts';
import type { EvidenceRequest } from '../../../docker/protocol/evidence.ts';
import type { Frame, ReportedResult, Status } from '../../../docker/protocol/frames.ts';
import { writeTree } from '../../support/files.ts';

function open(request: object, flushed = async () => {}) {
  const dir = writeTree({
    'out/playwright-report/data/a.png': 'a',
    small: 'x',
  });
  const frames: Frame[] = [];
  const sender = new EvidenceSender(dir, { evidence: request as EvidenceRequest }, [], {
    send: (frame) => frames.push(frame),
    flushed,
  });
  const add = (status: Status, name: string, file: string) =>
    sender.add(status, 0, { status, attachments: [{ name, path: join(dir, file) }] } as ReportedResult);
  return { dir, frames, sender, add };
}

test.each([
  [{}, ['failed']],
  [{ keepPassed: true }, ['passed', 'failed']],
  [{ htmlReport: true }, ['failed', 'data/a.png']],
])('the request %j sends the files of %j', async (request, expected) => {
  const { frames, sender, add } = open(request);
  for (const status of ['passed', 'skipped', 'failed'] as const) add(status, 'screenshot', 'small');
  add('timedOut', "the test's own", 'small');
  await sender.finish();
  const origins = frames.flatMap((frame) => (frame.type === 'file' ? [frame.of] : []));
  expect(origins.map((of) => (of.kind === 'report' ? of.path : of.id))).toEqual(expected);
});

test('no piece is sent until the last has left', async () => {
  const waiting: (() => void)[] = [];
  const { dir, frames, sender, add } = open({}, () => new Promise((resolve) => waiting.push(resolve)));
  writeFileSync(join(dir, 'big'), Buffer.alloc(500_000));
  add('failed', 'video', 'big');
  for (const pieces of [1, 2, 3]) {
    await vi.waitFor(() => expect(waiting).toHaveLength(1), { timeout: 20_000 });
    expect(frames).toHaveLength(pieces);
    waiting.pop()?.();
  }
  await sender.finish();
  expect(frames).toMatchObject([{ offset: 0, last: false }, { last: false }, { last: true }]);
});

test('a trace that cannot be scrubbed is not sent', async () => {
  const { frames, sender, add } = open({});
  add('failed', 'trace', 'small');
  await sender.finish();
  expect(frames).toEqual([{ type: 'warning', message: expect.stringContaining('secrets could not be taken out') }]);
});

test('a file that is gone is a warning, and the next is still sent', async () => {
  const { frames, sender, add } = open({});
  add('failed', 'video', 'gone');
  add('failed', 'screenshot', 'small');
  await sender.finish();
  expect(frames).toMatchObject([{ type: 'warning' }, { type: 'file', base64: 'eA==' }]);
});
