import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { capture } from '../../scripts/command.ts';
import { answers } from '../../scripts/environment/docker.ts';
import { ROOT } from '../../scripts/project.ts';
import { docker, startPrivateEngine } from '../support/engine.ts';

test.skipIf(process.getuid?.() !== 0 && !process.env.CI)(
  'a private engine starts after its last run was killed, has no route out, and leaves nothing when stopped',
  async () => {
    const source = `import { startPrivateEngine } from './scripts/environment/private-engine.ts';
      await (await startPrivateEngine('killed')).docker('network', 'create', 'left-behind');
      process.kill(process.pid, 'SIGKILL');`;
    const killed = spawn(process.execPath, ['--import=tsx', '--input-type=module', '--eval', source], { cwd: ROOT });
    expect(await once(killed, 'exit')).toEqual([null, 'SIGKILL']);

    const engine = await startPrivateEngine('killed');
    onTestFinished(engine.stop);
    expect(await engine.docker('network', 'ls', '--filter=type=custom', '--quiet')).toBe('');
    expect(await engine.docker('info', '--format={{.ID}}')).not.toBe(await docker('info', '--format={{.ID}}'));
    expect(await capture('ip', ['-netns', engine.namespace, 'route', 'show', 'default'])).toBe('');

    await engine.stop();
    expect(await answers(engine.host)).toBe(false);
    expect(existsSync(`/run/netns/${engine.namespace}`)).toBe(false);
  },
);
