import { expect, test } from 'vitest';
import { KeeperOutput } from '../../../../runner/backends/docker/keeper-output.ts';

test.each([
  ['a job in one piece', ['\nours frames\x04'], ['ours frames', true, true]],
  ['a job in several', ['\no', 'u', 'rs fra', 'mes', '\x04'], ['ours frames', true, true]],
  ['a job whose container ends', ['\nours fra'], ['ours fra', true, false]],
  ["another runner's job", ['\ntheir frames', '\x04'], ['', false, false]],
  ["a job after the end of another runner's", ['their frames\x04', '\nours fra'], ['ours fra', true, false]],
])('%s', (_name, chunks, expected) => {
  let passed = '';
  const output = new KeeperOutput('ours', (chunk) => {
    passed += chunk;
  });
  for (const chunk of chunks) output.push(Buffer.from(chunk));
  expect([passed, output.taken, output.over]).toEqual(expected);
});
