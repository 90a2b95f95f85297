import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEnvFile, withEnv } from '../../../plugin/loop/env-file.ts';
import type { Task } from '../../../plugin/task/task.ts';
import { writeTree } from '../../support/files.ts';

const read = (content: string | Uint8Array) => readEnvFile(join(writeTree({ '.env': content }), '.env'));

test('an env file is read in any of the encodings of a task', async () => {
  expect(await read(Buffer.from('\ufeffA=é\r\nB="x # y"\r\n', 'utf16le'))).toEqual({ A: 'é', B: 'x # y' });
});

test.each(['', ' \n', '# only a comment\n', 'no assignment'])('%j is an empty env file', async (content) => {
  await expect(read(content)).rejects.toThrow(/is empty/);
});

test("its variables win over the task's, and those named as secrets are masked", () => {
  const task = { env: { A: 'task', B: 'task' }, secrets: ['old'] } as unknown as Task;
  const env = {
    A: 'file',
    DB_PASSWORD: 'one-1',
    API_KEY: 'two-2',
    TOKEN_ENABLED: 'true',
    MONKEY: 'bonobo',
    PIN_SECRET: '1',
  };
  expect(withEnv(task, env)).toEqual({ env: { ...env, B: 'task' }, secrets: ['old', 'one-1', 'two-2'] });
});
