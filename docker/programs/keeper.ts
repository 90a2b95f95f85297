/** `node keeper.cjs DIR IDLE_MS LIFETIME_MS REUSE`: the main process of a kept container, which ends when this does. */
import { Keeper } from '../keeper/keeper.ts';
import { JOB_DELIVERED, type Reuse } from '../protocol/keeper.ts';

const [dir = '.', idleMs, lifetimeMs, reuse] = process.argv.slice(2);
const end = (): never => process.exit(0);
const keeper = new Keeper(dir, reuse as Reuse);
setTimeout(end, Number(lifetimeMs));
// A job that arrives during another means that the other's runner was killed or overridden.
process.on(JOB_DELIVERED, () => keeper.busy && end());
keeper.serve(Number(idleMs)).finally(end);
