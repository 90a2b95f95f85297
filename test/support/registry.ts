import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { capture } from '../../scripts/command.ts';
import { cachedFolder, keyOf } from '../../scripts/environment/cache.ts';
import { launchSite, type Site } from '../../scripts/environment/site.ts';
import { CONTRACT_IMAGE, docker } from './engine.ts';

export interface Package {
  manifest: { name: string; version: string } & Record<string, unknown>;
  tarball: Buffer;
}

/** A published package, which this machine's npm fetches once. */
export async function published(spec: string): Promise<Package> {
  const folder = await cachedFolder(`package-${keyOf(spec)}`, (into) =>
    capture('npm', ['pack', spec, '--pack-destination', into]),
  );
  const path = join(folder, readdirSync(folder)[0] ?? '');
  const manifest = JSON.parse(await capture('tar', ['-xzOf', path, '--occurrence', 'package/package.json']));
  return { manifest, tarball: readFileSync(path) };
}

/** A package of one file. */
export async function madeUp(manifest: Package['manifest'], index: string): Promise<Package> {
  const tar = pack();
  tar.entry({ name: 'package/package.json' }, JSON.stringify(manifest));
  tar.entry({ name: 'package/index.js' }, index);
  tar.finalize();
  return { manifest, tarball: gzipSync(await buffer(tar)) };
}

export function sha512({ tarball }: Package, encoding: 'base64' | 'hex'): string {
  return createHash('sha512').update(tarball).digest(encoding);
}

/** Packages whose name begins with `private` need the token `registry-token-8c1f`. */
const SERVER = `
const packages = require('./packages.json');
require('node:http').createServer((request, response) => {
  const [, name, rest = ''] = /^\\/((?:@[^/]+\\/)?[^/]*)(.*)$/.exec(decodeURIComponent(request.url));
  const found = packages.filter((entry) => entry.name === name);
  if (found.length === 0) return response.writeHead(404).end('{}');
  if (name.startsWith('private') && request.headers.authorization !== 'Bearer registry-token-8c1f')
    return response.writeHead(401).end('{}');
  const fileOf = ({ version }) => '/-/' + name.split('/').pop() + '-' + version + '.tgz';
  const wanted = found.find((entry) => fileOf(entry) === rest);
  if (wanted) return response.end(require('node:fs').readFileSync(packages.indexOf(wanted) + '.tgz'));
  const versions = Object.fromEntries(found.map((entry) => [entry.version,
    { ...entry, dist: { ...entry.dist, tarball: 'http://' + request.headers.host + '/' + name + fileOf(entry) } }]));
  const time = Object.fromEntries(found.map(({ version }) => [version, '2020-01-01T00:00:00.000Z']));
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(versions[rest.slice(1)] ?? { name, versions, time, 'dist-tags': { latest: found.at(-1).version } }));
}).listen(process.env.PORT);`;

/** An npm registry with these packages and no other, in a container. */
export function launchRegistry(packages: Package[]): Promise<Site> {
  const index = packages.map((entry) => ({
    ...entry.manifest,
    dist: {
      integrity: `sha512-${sha512(entry, 'base64')}`,
      shasum: createHash('sha1').update(entry.tarball).digest('hex'),
    },
  }));
  const tarballs = Object.fromEntries(packages.map(({ tarball }, position) => [`${position}.tgz`, tarball]));
  return launchSite(docker, CONTRACT_IMAGE, SERVER, { files: { ...tarballs, 'packages.json': JSON.stringify(index) } });
}
