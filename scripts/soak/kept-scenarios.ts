/** What befalls a kept container between two runs. The second must be up, as in a fresh one. */
import { type Lane, SECRET } from './lane.ts';
import { mustBe, type Scenario, sequence } from './scenarios.ts';

const BROWSES = `test('t', ({ page }) => page.goto(process.env.SHOP_URL + '?key=' + process.env.TOKEN));`;

export const KEPT_SCENARIOS: Scenario[] = [
  signalled("An idle browser's zygotes are killed", 'KILL', 'type=zygot[e]'),
  signalled("An idle browser's network service is stopped", 'STOP', 'NetworkServic[e]'),
  signalled('An idle browser is killed', 'KILL', 'remote-debugging-pip[e]'),
  signalled('An idle worker is stopped', 'STOP', 'spare-worke[r]'),
  whileIdle('An idle container loses its network', (lane, id) => lane.docker('network', 'disconnect', 'bridge', id)),
  whileIdle('An idle container is searched for a secret', async (lane, id) => {
    const found = await lane.docker(
      'exec',
      id,
      'sh',
      '-c',
      `grep -rls ${SECRET} /pandora/run /tmp /root /var/tmp /dev/shm || true`,
    );
    if (found) throw new Error(`The secret lies in ${found}`);
  }),
  sequence('A kept test writes outside its folder', 'up', /OK/, async (home) => {
    const lane = home.anew('kept');
    const source = `test('t', () => require('node:fs').writeFileSync('/var/tmp/left', '', { flag: 'wx' }));`;
    await mustBe('up', lane.start(source));
    return lane.start(source).done;
  }),
].map((scenario) => ({ ...scenario, alwaysKept: true }));

/** Sends a signal to each process of the idle container whose command line matches `pattern`. */
function signalled(name: string, signal: string, pattern: string): Scenario {
  const script = `kill -${signal} $(grep -lsa '${pattern}' /proc/[0-9]*/cmdline | cut -d/ -f3)`;
  return whileIdle(name, (lane, id) => lane.docker('exec', id, 'sh', '-c', script));
}

function whileIdle(name: string, disturb: (lane: Lane, container: string) => Promise<unknown>): Scenario {
  return sequence(name, 'up', /OK/, async (home) => {
    const lane = home.anew('kept');
    await mustBe('up', lane.start(BROWSES));
    await disturb(lane, await lane.container());
    return lane.start(BROWSES).done;
  });
}
