/** A git repository, and git's own HTTP server for it. */
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { writeFiles } from '../files.ts';

/** A repository `tests.git` on the branch `main`. */
export class GitRepository {
  readonly dir: string;

  constructor(parent: string) {
    this.dir = join(parent, 'tests.git');
    mkdirSync(this.dir);
    this.git(['init', '--quiet', '--initial-branch=main']);
  }

  git(args: string[], input?: string): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
    const env = { PATH: process.env.PATH };
    return execFileSync('git', [...identity, ...args], { cwd: this.dir, env, input, stdio: 'pipe' })
      .toString()
      .trim();
  }

  /** Commits the work tree with `files` added, and returns the commit. */
  push(files: Record<string, string | Uint8Array> = {}): string {
    writeFiles(this.dir, files);
    this.git(['add', '--all']);
    this.git(['commit', '--quiet', '--allow-empty', '--message=Push']);
    return this.git(['rev-parse', 'HEAD']);
  }

  /** Answers a request for `/tests.git`, and resolves with the number of bytes sent. */
  async answer(request: IncomingMessage, reply: ServerResponse): Promise<number> {
    const { pathname, search } = new URL(String(request.url), 'http://host');
    const backend = spawn('git', ['http-backend'], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: join(this.dir, '..'),
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol'] as string,
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
        CONTENT_TYPE: request.headers['content-type'],
        REQUEST_METHOD: request.method,
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
      },
    });
    request.pipe(backend.stdin).on('error', () => {});
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const lines = output.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    reply.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
    return output.length;
  }
}
