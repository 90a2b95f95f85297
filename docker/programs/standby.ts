/** `node standby.cjs DIR REUSE`: serves the jobs that arrive in DIR, as its keeper tells it to. */
import { on } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ToKeeper, ToStandby } from '../keeper/messages.ts';
import { Standby } from '../keeper/standby.ts';
import { BROWSER_FILE, BROWSER_NOTE } from '../playwright/internals/spare-browser.ts';
import { JOB, type JobSpec } from '../protocol/job-spec.ts';
import { DELIVERY_NOTE } from '../protocol/keeper.ts';
import type { Reuse } from '../protocol/reuse.ts';

async function standBy(dir: string, reuse: Reuse): Promise<void> {
  process.env[BROWSER_NOTE] = join(dir, JOB.out, BROWSER_FILE);
  const standby = new Standby(dir, reuse);
  for await (const [message] of on(process, 'message') as AsyncIterable<[ToStandby]>) {
    if (message.type === 'prepare') {
      await standby.startAhead(message.forecast);
      continue;
    }
    const { modules, cwd, env, network, forwards } = JSON.parse(readFileSync(join(dir, JOB.spec), 'utf8')) as JobSpec;
    const forecast = { modules, cwd, env, network, forwards };
    if (!standby.accepts(forecast)) return;
    if (readdirSync(dir).filter((name) => name.startsWith(DELIVERY_NOTE)).length !== 1) return;
    process.send?.({ type: 'taken', forecast } satisfies ToKeeper);

    const renewed = await standby.serve();
    if (!renewed) return;
    process.send?.(renewed satisfies ToKeeper);
  }
}

standBy(process.argv[2] ?? '.', process.argv[3] as Reuse).finally(() => process.exit(0));
