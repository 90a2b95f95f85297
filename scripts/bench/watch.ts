/** `npx tsx scripts/bench/watch.ts`, after `npm run bundle`: how long `test --watch` takes from a save to each stage of its rerun. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { FULL_IMAGE } from '../environment/images.ts';
import { acquireEngine } from '../environment/test-engine.ts';
import { BUNDLE } from '../project.ts';

const SAVES = 9;
/** An author's pause between two saves. */
const EDITING_MS = 4000;
const STAGES = { 'rerun starts': 'Running again', 'test begins': 'shows a page', 'result is out': '1 passed' };
const SPEC = `require('@playwright/test').test('shows a page', ({ page }) => page.setContent('up'));`;

const engine = await acquireEngine();
const cwd = mkdtempSync(join(tmpdir(), 'pandora-bench-'));
writeFileSync(join(cwd, 'conf.json'), JSON.stringify({ docker_image: FULL_IMAGE, max_concurrent: 100 }));
writeFileSync(join(cwd, 'a.spec.js'), SPEC);
const child = spawn(process.execPath, [BUNDLE, 'test', 'a.spec.js', '-c', 'conf.json', '--watch'], {
  cwd,
  env: { ...process.env, DOCKER_HOST: engine.host },
  stdio: ['ignore', 'pipe', 'inherit'],
  timeout: 600_000,
});
const exited = once(child, 'exit');
const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

try {
  await printed('1 passed');
  const samples = Object.entries(STAGES).map(([stage, text]) => ({ stage, text, ms: [] as number[] }));
  for (let save = 0; save < SAVES; save++) {
    await sleep(EDITING_MS);
    writeFileSync(join(cwd, 'new'), `${SPEC} // ${save}`);
    renameSync(join(cwd, 'new'), join(cwd, 'a.spec.js'));
    const savedAtMs = performance.now();
    for (const { text, ms } of samples) {
      await printed(text);
      ms.push(Math.round(performance.now() - savedAtMs));
    }
  }
  for (const { stage, ms } of samples) {
    ms.sort((a, b) => a - b);
    console.log(`${stage}: median ${ms[SAVES >> 1]} ms, ${ms[0]} to ${ms.at(-1)}`);
  }
} finally {
  child.kill('SIGINT');
  await exited;
  rmSync(cwd, { recursive: true });
  await engine.release();
}

async function printed(text: string): Promise<void> {
  for (let line = await lines.next(); !line.done; line = await lines.next()) if (line.value.includes(text)) return;
  throw new Error(`The watch ended before it printed "${text}".`);
}
