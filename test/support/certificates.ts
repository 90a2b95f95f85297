import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTree } from './files.ts';

export interface KeyPair {
  key: string;
  cert: string;
}

export interface Authority {
  cert: string;
  /** A server's certificate that ends `days` from now, or ended that long ago. */
  issue(host: string, days: number): KeyPair;
  /** One that only vouches for itself. */
  selfSigned(host: string): KeyPair;
}

const CONFIG = `[ca]
default_ca = own
[own]
database = index
new_certs_dir = .
rand_serial = yes
default_md = sha256
policy = any
copy_extensions = copy
unique_subject = no
[any]
commonName = supplied`;

/** A private certificate authority, made with openssl for the current test. */
export function makeAuthority(): Authority {
  const cwd = writeTree({ 'ca.cnf': CONFIG, index: '' });
  const openssl = (line: string) => execFileSync('openssl', line.split(' '), { cwd, stdio: 'pipe' });
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  const newKey = 'req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  const forHost = (host: string) =>
    `${newKey} -keyout key -subj /CN=${host} -addext subjectAltName=DNS:${host} -addext basicConstraints=CA:FALSE`;
  const date = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().replace(/[-:T]|\.\d+/g, '');

  openssl(`${newKey} -x509 -days 400 -keyout ca.key -out ca.pem -subj /CN=authority-${Math.random()}`);
  return {
    cert: read('ca.pem'),
    issue: (host, days) => {
      openssl(`${forHost(host)} -out request`);
      const dates = `-startdate ${date(-30)} -enddate ${date(days)}`;
      openssl(`ca -batch -notext -config ca.cnf -cert ca.pem -keyfile ca.key -in request -out cert ${dates}`);
      return { key: read('key'), cert: read('cert') };
    },
    selfSigned: (host) => {
      openssl(`${forHost(host)} -x509 -days 100 -out cert`);
      return { key: read('key'), cert: read('cert') };
    },
  };
}
