/** `node scrub.cjs KIND FROM TO`, with the secrets as JSON on stdin: copies a file of evidence without them. */
import { readFileSync, writeFileSync } from 'node:fs';
import { scrubTrace } from '../evidence/scrub-trace.ts';
import { Redactor } from '../protocol/redactor/redactor.ts';

const [kind, from = '', to = ''] = process.argv.slice(2);
const [secrets, bytes] = [JSON.parse(readFileSync(0, 'utf8')) as string[], readFileSync(from)];
writeFileSync(to, kind === 'trace' ? scrubTrace(bytes, secrets) : new Redactor(secrets).text(String(bytes)));
