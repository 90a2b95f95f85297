import type { Plugin } from 'esbuild';

interface Stub {
  /** The import as its importer spells it. */
  request: RegExp;
  importer: RegExp;
  source: string;
}

/** For an optional module whose importer catches the failure and carries on without it. */
const ABSENT = `throw new Error('This optional module is not bundled.');`;

/** For a module that is loaded eagerly on behalf of a feature that we never call. */
const UNUSED = `module.exports = function () { throw new Error('This part of dockerode is not bundled.'); };`;

const STUBS: readonly Stub[] = [
  // Building images: gRPC, protobuf and the packing of a build context.
  { request: /^(\.\/session|\.\/buildkit|tar-fs|@balena\/dockerignore)$/, importer: /\/dockerode\//, source: UNUSED },
  // Remote workers bring their own SSH transport, so that a local run never loads ssh2.
  { request: /^\.\/ssh$/, importer: /\/docker-modem\//, source: UNUSED },
  { request: /^readable-stream$/, importer: /\/docker-modem\//, source: `module.exports = require('node:stream');` },
  // With DEBUG set, it would write requests to stderr: secrets included, and fatal to Pandora's parsing.
  { request: /^debug$/, importer: /\/docker-modem\//, source: 'module.exports = () => () => {};' },
  // Setting up its Unicode tables costs every run 50 ms, and our help is ASCII.
  { request: /^string-width$/, importer: /\/node_modules\//, source: 'module.exports = (text) => text.length;' },
  { request: /^(cpu-features|supports-color|.*\.node)$/, importer: /\/node_modules\//, source: ABSENT },
];

/** Keeps out of the bundle what would slow its start or could not be loaded from a single file. */
export const stubs: Plugin = {
  name: 'stubs',
  setup(build): void {
    for (const { request, importer, source } of STUBS) {
      build.onResolve({ filter: request }, (args) =>
        importer.test(args.importer) ? { path: args.path, namespace: 'stub', pluginData: source } : undefined,
      );
    }
    build.onLoad({ filter: /./, namespace: 'stub' }, (args) => ({ contents: args.pluginData, loader: 'js' }));
  },
};
