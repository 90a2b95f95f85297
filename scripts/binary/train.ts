/** `node train.cjs ARGUMENT...`: runs the bundle in this folder, and saves the bytecode of all that it came to use. */
import { readFileSync, writeFileSync } from 'node:fs';
import { ASSET, runBundle } from './run-bundle.ts';

const script = runBundle(readFileSync(ASSET.bundle));
process.on('exit', () => writeFileSync(ASSET.codeCache, script.createCachedData()));
