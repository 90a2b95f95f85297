import { buildBinary } from './build/binary.ts';
import { buildBundle } from './build/bundle.ts';

await buildBundle();
await buildBinary();
