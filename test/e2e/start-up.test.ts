import { expect, onTestFinished, test } from 'vitest';
import { CONTRACT_IMAGE, deriveImage, docker, waitFor } from '../support/engine.ts';
import { monitor } from '../support/monitor.ts';

/** Loaded into each Node process. It notes every script that is given cached code, and whether V8 took that. */
const SPY = `
const [vm, fs, { basename }] = ['vm', 'fs', 'path'].map(require);
const program = basename(process.argv[1]);
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    const outcome = this.cachedDataRejected ? 'rejected' : 'took';
    if (options?.cachedData) fs.appendFileSync('/tmp/cached', [program, outcome, basename(options.filename)].join(' ') + ';');
  }
};`;

// Losing either would only slow runs down, so no other test would notice.
test('the first worker is the one started ahead, and every process loads Playwright from the code cache', async ({
  skip,
}) => {
  const docker_image = await deriveImage(`cat >/spy.cjs <<'SPY'${SPY}\nSPY`, {
    changes: ['ENV NODE_OPTIONS="$NODE_OPTIONS --require /spy.cjs"'],
  });
  const run = await monitor(
    `const metric = (name, value) => test.info().annotations.push({ type: 'pandora.metric', description: name + '=' + value });
    // Set by Playwright's main process, which loads this file before it asks for a worker.
    process.env.LOADED_AT ??= Date.now();
    test('first', () => {
      metric('head start', process.env.LOADED_AT - performance.timeOrigin);
      metric('recorded', Boolean(process.features.typescript));
      throw new Error('The next test gets a new worker.');
    });
    test('second', () => metric('cached', require('fs').readFileSync('/tmp/cached', 'utf8')));`,
    { docker_image },
  );
  expect(run.agent('first').value('head start')).toBeGreaterThan(0);

  skip(run.agent('first').value('recorded') === 'false', "The image's Node is too old to record the cache.");
  const cached = String(run.agent('second').value('cached'));
  expect(cached.match(/[\w-]+(?=\.cjs took coreBundle)/g)?.sort()).toEqual([
    'launcher',
    'spare-worker',
    'spare-worker',
  ]);
  expect(cached).not.toContain('rejected');
});

test('an image with no cache of ours gets one in the background, which runs can only read and which expires', async () => {
  const docker_image = await deriveImage(`cat >/spy.cjs <<'SPY'${SPY}\nSPY`, {
    from: CONTRACT_IMAGE,
    changes: ['ENV NODE_OPTIONS="$NODE_OPTIONS --require /spy.cjs"', 'USER 1234'],
  });
  const image = await docker('inspect', docker_image);
  const expired = await docker(
    'volume',
    'create',
    '--label=pandora_playwright.task=x',
    '--label=pandora_playwright.lifetime=1',
  );
  const spec = `import { test } from '@playwright/test';
    import fs from 'node:fs';
    test('t', () => {
      const metric = (name, value) => test.info().annotations.push({ type: 'pandora.metric', description: name + '=' + value });
      metric('cached', fs.existsSync('/tmp/cached') ? fs.readFileSync('/tmp/cached', 'utf8') : 'nothing');
      metric('mount', /\\/pandora\\/cache \\S+ (\\w+)/.exec(fs.readFileSync('/proc/mounts', 'utf8'))?.[1] ?? 'none');
      metric('fonts', fs.existsSync(process.env.HOME + '/.cache/fontconfig/CACHEDIR.TAG') ? 'indexed' : 'not indexed');
    });`;
  const run = async () => {
    const { agent, stderr } = await monitor(spec, { docker_image }, { args: ['-v'] });
    const prepares = /docker create .*--name (pandora_playwright_cache_\w+)/.exec(stderr)?.[1];
    return { prepares, found: ['cached', 'mount', 'fonts'].map((name) => agent('t').value(name)) };
  };

  const { prepares: volume = '', found } = await run();
  onTestFinished(async () => void (await docker('volume', 'rm', '--force', volume)));
  expect(found).toEqual(['nothing', 'none', 'not indexed']);
  await waitFor('the cache', async () => !(await docker('ps', '--all', '--quiet', `--filter=name=${volume}`)), 300_000);

  const both = /^(?!.*rejected)(?=.*launcher.cjs took coreBundle)(?=.*spare-worker.cjs took coreBundle)/;
  expect(await run()).toEqual({ prepares: undefined, found: [expect.stringMatching(both), 'ro', 'indexed'] });
  const volumes = await docker('volume', 'ls', '--quiet', '--filter=label=pandora_playwright.task');
  expect([volumes.includes(volume), volumes.includes(expired)]).toEqual([true, false]);
  expect(await docker('inspect', docker_image)).toBe(image);
});
