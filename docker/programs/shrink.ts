/** `node shrink.cjs FILE.png MAX_BYTES`: prints the image as a data URI of at most that size. */
import { readFileSync } from 'node:fs';
import { shrinkPng } from '../job/shrink-png.ts';

const [path = '', maxBytes] = process.argv.slice(2);
process.stdout.write(shrinkPng(readFileSync(path), Number(maxBytes)));
