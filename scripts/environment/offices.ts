/** Two locations for a task, Madrid and Oslo: each is an engine with its own network, behind an sshd of its own. */
import { copyFileSync, mkdirSync, mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ip, layCable } from './cable.ts';
import { CONTRACT_IMAGE } from './images.ts';
import type { PrivateEngine } from './private-engine.ts';
import { launchSite } from './site.ts';
import { launchSshd } from './sshd.ts';

export interface Offices {
  madrid: PrivateEngine;
  oslo: PrivateEngine;
  /** For `--keys-root`. */
  keysDir: string;
  /** Starts one more sshd in front of a location's engine, with its own keys. */
  door(name: 'Madrid' | 'Oslo'): Promise<Door>;
  /** Where an order was placed from, once for each time that `/buy/ORDER/LOCATION` was asked for. */
  purchases(order: string): Promise<string[]>;
  stop(): Promise<void>;
}

export interface Door {
  /** Its line of `locations`. */
  line: string;
  /** Kills the sshd and its sessions. The engine runs on. */
  stop(): Promise<void>;
}

const [MADRID, OSLO, OSLO_ONLY] = ['10.214.0.1', '10.214.0.2', '10.214.1.2'];

/** The shop stands in Oslo. */
export const SHOP = {
  forBoth: `http://${OSLO}:8080`,
  forOslo: `http://${OSLO_ONLY}:8080`,
  forNeither: `http://${OSLO}:8081`,
};

const SERVER = `require('node:http').createServer((request, reply) => {
  console.log(request.url);
  reply.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Shop</h1>');
}).listen(process.env.PORT);`;

/** The second engine has `CONTRACT_IMAGE`. `dir` is an empty folder that lasts as long as the offices. */
export async function openOffices(madrid: PrivateEngine, oslo: PrivateEngine, dir: string): Promise<Offices> {
  await layCable([madrid, MADRID], [oslo, OSLO]);
  // The cable goes with Madrid's engine, and the shop must keep its address.
  for (const address of [OSLO, OSLO_ONLY]) await ip(oslo, 'address', 'add', `${address}/32`, 'dev', 'lo');
  const shop = await launchSite(oslo.docker, CONTRACT_IMAGE, SERVER, { flags: ['--network=host'] });
  const keysDir = join(dir, 'keys');
  mkdirSync(keysDir);
  const doors: Door[] = [];

  const door = async (name: 'Madrid' | 'Oslo'): Promise<Door> => {
    const home = mkdtempSync(join(dir, `${name}-`));
    const { port, fingerprints, stop, ...sshd } = await launchSshd(home, {
      engine: { Madrid: madrid, Oslo: oslo }[name].host,
    });
    copyFileSync(join(sshd.keysDir, 'plain'), join(keysDir, basename(home)));
    const line = `${name} = ssh://worker@127.0.0.1:${port} key=${basename(home)} fingerprint=${fingerprints.ed25519}`;
    doors.push({ line, stop });
    return { line, stop };
  };
  const purchases = async (order: string): Promise<string[]> => {
    const paths = (await oslo.docker('logs', shop.container)).split('\n');
    return paths.filter((path) => path.startsWith(`/buy/${order}/`)).map((path) => basename(path));
  };
  const stop = async (): Promise<void> => void (await Promise.all([shop, ...doors].map((part) => part.stop())));
  return { madrid, oslo, keysDir, door, purchases, stop };
}
