// The entry point of the thread that decompresses one xz file. The other side is in xz-thread.ts.
import { PassThrough } from 'node:stream';
import { parentPort } from 'node:worker_threads';
import { errorMessage } from '../../../shared/lib/errors';
import type { Bytes } from './bytes';
import { UnsupportedXzError, decompressXz } from './xz';
import { MAX_UNREAD_OUTPUT_BYTES, type Transfer, type XzReply } from './xz-thread';

const reply = (message: XzReply, moved?: ArrayBuffer[]): void => parentPort?.postMessage(message, moved);

const input = new PassThrough({ objectMode: true });
let unreadBytes = 0;
let onOutputTaken: (() => void) | undefined;

parentPort?.on('message', (message: Transfer) => {
  if (message.kind === 'bytes') input.write(Buffer.from(message.bytes.buffer));
  else if (message.kind === 'end') input.end();
  else {
    unreadBytes -= message.byteCount;
    onOutputTaken?.();
  }
});

async function* takeInput(): Bytes {
  for await (const chunk of input as Bytes) {
    reply({ kind: 'taken', byteCount: chunk.length });
    yield chunk;
  }
}

const isTooFarAhead = (): boolean => unreadBytes > MAX_UNREAD_OUTPUT_BYTES;
const waitUntilOutputIsTaken = (): Promise<void> => new Promise((resolve) => (onOutputTaken = resolve));

try {
  for await (const chunk of decompressXz(takeInput())) {
    unreadBytes += chunk.length;
    // The library gives each chunk a buffer of its own, which can therefore be moved.
    reply({ kind: 'bytes', bytes: chunk }, [chunk.buffer as ArrayBuffer]);
    while (isTooFarAhead()) await waitUntilOutputIsTaken();
  }
  reply({ kind: 'end' });
} catch (error) {
  const unsupportedOption = error instanceof UnsupportedXzError ? error.option : undefined;
  reply({ kind: 'failed', message: errorMessage(error), unsupportedOption });
}
