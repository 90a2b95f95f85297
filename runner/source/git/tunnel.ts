import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP, type Socket } from 'node:net';
import type { ProxySettings } from '../../../docker/protocol/job-spec.ts';
import { messageOf } from '../../fault.ts';
import { addressOf } from '../../ssh/target.ts';
import { HostDown, withUsualAuthorities } from './transport.ts';

type Address = { host: string; port: number };

const SOCKS_TIMEOUT_MS = 10_000;

/** A connection to `to` by way of a proxy. */
export async function tunnel(
  proxy: ProxySettings,
  to: Address,
  { certificates = [], signal }: { certificates?: string[]; signal: AbortSignal },
): Promise<Socket> {
  try {
    return await (proxy.scheme === 'socks5' ? overSocks(proxy, to) : overHttp(proxy, to, certificates, signal));
  } catch (cause) {
    signal.throwIfAborted();
    throw new HostDown(`the proxy ${addressOf(proxy)} gave no way to it (${messageOf(cause)})`, { cause });
  }
}

async function overSocks({ host, port }: ProxySettings, destination: Address): Promise<Socket> {
  const { SocksClient } = await import('socks');
  const proxy = { host, port, type: 5 } as const;
  return (await SocksClient.createConnection({ command: 'connect', proxy, destination, timeout: SOCKS_TIMEOUT_MS }))
    .socket;
}

async function overHttp(
  { scheme, host, port, login }: ProxySettings,
  to: Address,
  certificates: string[],
  signal: AbortSignal,
): Promise<Socket> {
  const path = addressOf(to);
  const headers = {
    host: path,
    ...(login && { 'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}` }),
  };
  const tls = { ca: await withUsualAuthorities(certificates), servername: isIP(host) ? '' : host };
  const request = scheme === 'https' ? httpsRequest : httpRequest;
  const asked = request({ host, port, method: 'CONNECT', path, headers, signal, ...tls }).end();
  const [{ statusCode }, socket, early] = (await once(asked, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`status ${statusCode}`);
  }
  // An SSH server speaks first.
  socket.unshift(early);
  return socket;
}
