/** The binary's own script. Node's `useCodeCache` would hold only the code that is compiled before anything has run. */
import { getRawAsset } from 'node:sea';
import { ASSET, runBundle } from './run-bundle.ts';

const asset = (name: string): Buffer => Buffer.from(getRawAsset(name) as ArrayBuffer);

runBundle(asset(ASSET.bundle), asset(ASSET.codeCache));
