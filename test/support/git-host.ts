import { createServer, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { GitRepository } from '../../scripts/environment/git-host.ts';
import type { KeyPair } from './certificates.ts';
import { tempDir } from './files.ts';
import { listen } from './loopback.ts';

export const TOKEN = "glpat-s3cret/$HOME'%41 x";
/** As the credential store hands it over. */
export const LOGIN = btoa(JSON.stringify({ user: 'ci', password: TOKEN }));

export class Repository extends GitRepository {
  constructor() {
    super(tempDir());
  }
}

export interface GitHost {
  url: string;
  port: number;
  /** Answers in git's place while it is set. */
  instead?: RequestListener;
  sentBytes: number;
}

/** Git's own HTTP server on loopback, which serves `repository` to the user `ci` with `TOKEN`. */
export async function serve(repository: Repository, tls?: KeyPair): Promise<GitHost> {
  const answer: RequestListener = (request, reply) => {
    if (host.instead) return host.instead(request, reply);
    if (request.headers.authorization !== `Basic ${btoa(`ci:${TOKEN}`)}`) {
      return reply.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    return repository.answer(request, reply).then((bytes) => {
      host.sentBytes += bytes;
    });
  };
  const port = await listen(tls ? createSecureServer(tls, answer) : createServer(answer));
  const url = `${tls ? 'https://localhost' : 'http://127.0.0.1'}:${port}/tests.git`;
  const host: GitHost = { url, port, sentBytes: 0 };
  return host;
}
