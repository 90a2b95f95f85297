/** `node swarm.cjs ENDS_AT_MS`: runs the job that lies beside it as a Swarm service's secrets. */
import { load } from '../swarm/load.ts';

void load(__dirname, Number(process.argv[2]));
