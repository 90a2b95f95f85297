import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { onNodeRequest } from '../playwright/internals/node-requests.ts';
import { cleanLine, cleanUrl } from '../protocol/addresses.ts';
import type { Certificate, LoggedRequest } from '../protocol/events.ts';
import { answerFields, bodyStart, certificateOf, hasErrorText, SCANNED_BODY_BYTES, serverFields } from './answer.ts';
import type { LogWriter } from './log-writer.ts';

const MAX_INFLATED_BYTES = 2_000_000;

/** Logs the requests that a test makes with no page: through Playwright's `request`, or Node's `fetch` or `http`. */
export function recordTestRequests(current: () => LogWriter): void {
  let redirect: LoggedRequest | undefined;
  let redirectWriter: LogWriter | undefined;
  onNodeRequest((method, address) => {
    const [writer, url] = [current(), cleanUrl(address)];
    const redirectedFrom = redirect?.location === url && redirectWriter === writer ? redirect.id : undefined;
    if (redirectedFrom !== undefined) redirect = undefined;
    const startMs = writer.now();
    const entry = writer.add('requests', { from: 'test', type: 'fetch', method, url, redirectedFrom, startMs });
    let body = Buffer.alloc(0);
    let encoding: string | undefined;
    return {
      answered: (status, headers, socket) => {
        if (status < 200) return;
        encoding = headers['content-encoding'];
        writer.amend('requests', entry, {
          ...answerFields(entry, address, status, headers),
          ...serverFields(entry, socket?.remoteAddress, socket?.remotePort),
          certificate: peerCertificate(socket),
          answeredMs: writer.now(),
          timing: { firstByte: writer.now() - startMs },
        });
        if (entry.location) [redirect, redirectWriter] = [entry, writer];
      },
      received: (chunk) => {
        if (!hasErrorText(entry) || body.length >= SCANNED_BODY_BYTES) return;
        body = Buffer.concat([body, chunk]);
        writer.amend('requests', entry, { body: bodyStart(inflated(body, encoding), entry.contentType) });
      },
      ended: ({ failure, cancelled }) => {
        if (entry.endMs !== undefined) return;
        writer.amend('requests', entry, { endMs: writer.now(), failure: failure && cleanLine(failure), cancelled });
      },
    };
  });
}

/** Nothing for plain HTTP, and in a resumed TLS session. */
function peerCertificate(socket: Socket | undefined): Certificate | undefined {
  const peer = socket instanceof TLSSocket ? socket.getPeerCertificate() : undefined;
  return peer && certificateOf(Date.parse(peer.valid_to), peer.subject?.CN?.toString(), peer.issuer?.CN?.toString());
}

/** `body` may be only the start of the whole. */
function inflated(body: Buffer, encoding = 'identity'): Buffer {
  if (encoding === 'identity') return body;
  const maxOutputLength = MAX_INFLATED_BYTES;
  try {
    return encoding === 'br'
      ? brotliDecompressSync(body, { finishFlush: constants.BROTLI_OPERATION_FLUSH, maxOutputLength })
      : unzipSync(body, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength });
  } catch {
    return Buffer.alloc(0);
  }
}
