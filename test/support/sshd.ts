import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { launchSshd, type Sshd, type SshdOptions } from '../../scripts/environment/sshd.ts';
import { tempDir } from './files.ts';
import { listen } from './loopback.ts';
import { lacks } from './tools.ts';

export { makeKey, type Sshd, type SshdOptions } from '../../scripts/environment/sshd.ts';

/** The sshd_config that leaves each transport as the first one that works. */
export const TRANSPORTS = { 'the forwarded socket': [], 'docker system dial-stdio': ['DisableForwarding yes'] };

export const NO_SSHD = lacks('sshd') || (!process.env.CI && process.getuid?.() !== 0);

/** An sshd that lasts for the current test. */
export async function startSshd(options?: SshdOptions): Promise<Sshd> {
  const sshd = await launchSshd(tempDir(), options);
  onTestFinished(sshd.stop);
  return sshd;
}

/** A loopback port in front of another, as an unreliable network. */
export interface Relay {
  port: number;
  /** Where new connections go. */
  to: number;
  /** How many of the next connections are closed at once. */
  drops: number;
  connections: number;
  cut(): void;
}

export async function startRelay(to: number, drops = 0): Promise<Relay> {
  const sockets: Socket[] = [];
  const server = createServer({ noDelay: true }, (near) => {
    relay.connections += 1;
    if (relay.drops-- > 0) return void near.destroy();
    const far = connect({ host: '127.0.0.1', port: relay.to, noDelay: true }).on('error', () => near.destroy());
    near.on('close', () => far.destroy());
    near.pipe(far).pipe(near);
    sockets.push(near);
  });
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  const relay: Relay = { port: await listen(server), to, drops, connections: 0, cut };
  return relay;
}
