import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { tempDir } from './files.ts';
import { listen } from './loopback.ts';

/** A stand-in for Pandora's `tentacle_server` 0.6.2 on loopback, as strict as that one is. */
export interface TentacleServer {
  host: string;
  port: number;
  /** The value for `-S`. */
  address: string;
  /** What it has stored, in order of arrival. */
  files: Map<string, string>;
  /** The name of every `SEND`, whatever came of it. */
  offers: string[];
}

export interface TentacleServerOptions {
  host?: string;
  port?: number;
  password?: string;
  maxBytes?: number;
  /** With `clientCa`, a client certificate is compulsory. */
  tls?: Certificate & { clientCa?: string };
  /** How the server fails over a file, once it has the bytes. */
  mishap?(name: string): 'hang up' | 'store and hang up' | 'fall silent' | undefined;
}

/** Paths of PEM files. */
export interface Certificate {
  cert: string;
  key: string;
}

export async function startTentacle(options: TentacleServerOptions = {}): Promise<TentacleServer> {
  const { host = '127.0.0.1', tls } = options;
  const stored = { files: new Map<string, string>(), offers: [] };
  const serve = (socket: Socket) => converse(socket, stored, options);
  const server = tls
    ? createTlsServer(
        {
          cert: readFileSync(tls.cert),
          key: readFileSync(tls.key),
          ca: tls.clientCa && readFileSync(tls.clientCa),
          requestCert: tls.clientCa !== undefined,
        },
        serve,
      )
    : createServer(serve);
  const port = await listen(server, options.port, host);
  return { host, port, address: `${host.includes(':') ? `[${host}]` : host}:${port}`, ...stored };
}

/** Being self-signed, the certificate is its own authority. */
export function selfSigned(altName = 'IP:127.0.0.1'): Certificate {
  const dir = tempDir();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout key.pem -out cert.pem';
  const subject = ['-subj', '/CN=tentacle', '-addext', `subjectAltName=${altName}`];
  execFileSync('openssl', [...request.split(' '), ...subject], { cwd: dir, stdio: 'pipe' });
  return { cert: join(dir, 'cert.pem'), key: join(dir, 'key.pem') };
}

function converse(
  socket: Socket,
  { files, offers }: Pick<TentacleServer, 'files' | 'offers'>,
  { password, maxBytes = 2_000_000, mishap }: TentacleServerOptions,
): void {
  let admitted = password === undefined;
  let upload: { name: string; missing: number; chunks: Buffer[] } | undefined;

  const store = (name: string, content: Buffer) => {
    const failure = mishap?.(name);
    if (failure === undefined || failure === 'store and hang up') files.set(name, content.toString());
    if (failure === undefined) socket.write('SEND OK\n');
    else if (failure !== 'fall silent') socket.destroy();
  };

  /** Undefined closes the connection. A command must come alone: bytes sent ahead of the reply are not understood. */
  const reply = (command: string): string | undefined => {
    if (!admitted) {
      const inner = createHash('md5').update(String(password)).digest();
      admitted = command === `PASS ${createHash('md5').update(inner).digest('hex')}\n`;
      return admitted ? 'PASS OK' : undefined;
    }
    const [, name, size] = /^SEND <(.*)> SIZE (\d+)\n$/.exec(command) ?? [];
    if (name === undefined) return undefined;
    offers.push(name);
    if (/[?[\]/\\=+<>:;',*~]/.test(name)) return 'SEND ERR (invalid file name)';
    if (Number(size) < 1 || Number(size) > maxBytes) return 'SEND ERR (file is too big)';
    if (files.has(name)) return 'SEND ERR (file already exists)';
    upload = { name, missing: Number(size), chunks: [] };
    return 'SEND OK';
  };

  socket.on('error', () => {});
  socket.on('data', (chunk: Buffer) => {
    if (upload) {
      upload.chunks.push(chunk);
      upload.missing -= chunk.length;
      if (upload.missing > 0) return;
      store(upload.name, Buffer.concat(upload.chunks));
      upload = undefined;
      return;
    }
    const line = reply(chunk.toString('latin1'));
    if (line === undefined) socket.destroy();
    else socket.write(`${line}\n`);
  });
}
