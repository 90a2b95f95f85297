import { buildBinary } from './build/binary.ts';
import { buildBundle } from './build/bundle.ts';
import { buildDisco } from './package/disco.ts';

await buildBundle();
await buildBinary();
await buildDisco();
