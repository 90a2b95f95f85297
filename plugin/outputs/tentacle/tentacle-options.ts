import { readFile, stat } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import type { Options } from 'yargs';
import { codeOrMessage, Fault, messageOf } from '../../../runner/fault.ts';
import { UsageError } from '../../exit-code.ts';

/** How to reach a Tentacle server. */
export interface TentacleOptions {
  host: string;
  port: number;
  /** Bytes, since the server compares a hash of whatever its own configuration holds. */
  password?: Buffer;
  /** Present when the server speaks TLS. Each part is PEM. */
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer };
}

const DEFAULT_SERVER = '127.0.0.1:41121';
const DEFAULT_PORT = 41_121;
const MAX_FILE_BYTES = 1024 * 1024;
const VALUE = { type: 'string', requiresArg: true, group: 'Tentacle:' } as const;

/** For yargs' `.options()`. `server` stays undefined unless it is given, so that a command can tell. */
export const TENTACLE_OPTIONS = {
  server: { ...VALUE, alias: 'S', describe: 'Tentacle server, as HOST[:PORT]', defaultDescription: DEFAULT_SERVER },
  'tentacle-password-file': { ...VALUE, describe: "File whose first line is the server's password" },
  'tentacle-tls': { type: 'boolean', group: VALUE.group, describe: 'Use TLS; the three flags below imply it' },
  'tentacle-ca': { ...VALUE, describe: "PEM file of the authority that signed the server's certificate" },
  'tentacle-cert': { ...VALUE, describe: 'PEM client certificate, for a server that asks for one' },
  'tentacle-key': { ...VALUE, describe: 'PEM key of the client certificate' },
} as const satisfies Record<string, Options>;

type FileFlag = 'tentacle-password-file' | 'tentacle-ca' | 'tentacle-cert' | 'tentacle-key';

export type TentacleArgs = { [Flag in FileFlag | 'server']?: string } & { 'tentacle-tls'?: boolean };

export async function readTentacleOptions(args: TentacleArgs): Promise<TentacleOptions> {
  const address = readAddress((args.server ?? DEFAULT_SERVER).trim());
  if ((args['tentacle-cert'] === undefined) !== (args['tentacle-key'] === undefined)) {
    throw new UsageError('--tentacle-cert and --tentacle-key go together.');
  }
  return { ...address, password: await readPassword(args), tls: await readTls(args) };
}

/** The server as `-S` would name it. */
export function serverName({ host, port }: TentacleOptions): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

function readAddress(typed: string): { host: string; port: number } {
  if (isIPv6(typed)) return { host: typed, port: DEFAULT_PORT };
  const [, bracketed, name, digits] = /^(?:\[(.+)\]|([\w.-]+))(?::(\d+))?$/.exec(typed) ?? [];
  const host = bracketed && isIPv6(bracketed) ? bracketed : name;
  const port = Number(digits ?? DEFAULT_PORT);
  if (host === undefined || port < 1 || port > 65_535) {
    throw new UsageError(`--server takes HOST, HOST:PORT or [IPV6]:PORT with a port of 1 to 65535, not "${typed}".`);
  }
  return { host: host.toLowerCase(), port };
}

async function readPassword(args: TentacleArgs): Promise<Buffer | undefined> {
  const content = await readFlagFile(args, 'tentacle-password-file');
  if (!content) return undefined;
  const [line] = content.toString('latin1').split(/\r?\n/);
  if (line) return Buffer.from(line, 'latin1');
  throw new Fault('delivery', `The first line of ${args['tentacle-password-file']} is empty.`, {
    remedy: "Write the Tentacle server's password there, or leave out --tentacle-password-file.",
  });
}

async function readTls(args: TentacleArgs): Promise<TentacleOptions['tls']> {
  const ca = await readFlagFile(args, 'tentacle-ca');
  const cert = await readFlagFile(args, 'tentacle-cert');
  const key = await readFlagFile(args, 'tentacle-key');
  if (!args['tentacle-tls'] && !ca && !cert) return undefined;

  // Node would take an authority file without certificates in silence, and then trust nobody.
  if (ca && !ca.includes('CERTIFICATE-----')) {
    throw new Fault('delivery', `${args['tentacle-ca']} holds no PEM certificate.`, {
      remedy: "Give --tentacle-ca the certificate of the authority that signed the server's.",
    });
  }
  const { createSecureContext } = await import('node:tls');
  try {
    createSecureContext({ ca, cert, key });
  } catch (cause) {
    throw new Fault('delivery', `The Tentacle client certificate and key cannot be used (${messageOf(cause)}).`, {
      remedy: 'Give --tentacle-cert a PEM certificate, and --tentacle-key its PEM key without a passphrase.',
      cause,
    });
  }
  return { ca, cert, key };
}

async function readFlagFile(args: TentacleArgs, flag: FileFlag): Promise<Buffer | undefined> {
  const path = args[flag];
  if (path === undefined) return undefined;
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > MAX_FILE_BYTES) throw new Error('not a regular file of at most 1 MB');
    return await readFile(path);
  } catch (cause) {
    throw new Fault('delivery', `--${flag} ${path} cannot be read (${codeOrMessage(cause)}).`, {
      remedy: 'Check the path and its permissions.',
      cause,
    });
  }
}
