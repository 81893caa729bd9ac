// Decompresses a large xz file in a thread of its own, while this thread reads what was decompressed before.
import { on } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { peek, type Bytes } from './bytes';
import { UnsupportedXzError, decompressXz } from './xz';

/** A smaller file is decompressed in about the time that a thread takes to start. */
export const MIN_BYTES_FOR_THREAD = 256 * 1024;
/** The thread gets its input this far ahead, so that it need not wait while this thread is busy. */
export const MAX_UNREAD_INPUT_BYTES = 1024 * 1024;
/** The reader passes over some entries of an archive and is slow on others, so the thread works this far ahead. */
export const MAX_UNREAD_OUTPUT_BYTES = 16 * 1024 * 1024;
/** Each message wakes the thread, so it is told only each time that this much more of its output has been taken. */
const TAKEN_STEP_BYTES = 1024 * 1024;

/** Each side tells the other how many bytes it has taken, and so limits what is on its way. */
export type Transfer = { kind: 'bytes'; bytes: Uint8Array } | { kind: 'taken'; byteCount: number } | { kind: 'end' };
/** An error loses its class between threads, so what tells an unsupported option from damage is sent with it. */
export type XzReply = Transfer | { kind: 'failed'; message: string; unsupportedOption?: string };

/** It reads its input only while it is asked for output, so it never competes with the reader of an outer archive. */
async function* decompressInThread(bytes: Bytes): Bytes {
  const worker = new Worker(createRequire(import.meta.url).resolve('#xz-worker'));
  const replies = on(worker, 'message') as AsyncIterable<[XzReply]>;
  const send = (message: Transfer, moved?: ArrayBuffer[]): void => worker.postMessage(message, moved);
  const input = bytes[Symbol.asyncIterator]();
  let unreadBytes = 0;
  let takenBytes = 0;
  let hasInputEnded = false;
  const sendInput = async (): Promise<void> => {
    while (!hasInputEnded && unreadBytes < MAX_UNREAD_INPUT_BYTES) {
      const next = await input.next();
      hasInputEnded = Boolean(next.done);
      if (next.done) return send({ kind: 'end' });
      // A chunk may be part of a much larger buffer, all of which would be copied with it.
      const copy = new Uint8Array(next.value);
      unreadBytes += copy.length;
      send({ kind: 'bytes', bytes: copy }, [copy.buffer]);
    }
  };
  try {
    await sendInput();
    for await (const [reply] of replies) {
      if (reply.kind === 'end') return;
      if (reply.kind === 'failed')
        throw reply.unsupportedOption ? new UnsupportedXzError(reply.unsupportedOption) : new Error(reply.message);
      if (reply.kind === 'taken') {
        unreadBytes -= reply.byteCount;
        await sendInput();
      } else {
        takenBytes += reply.bytes.length;
        if (takenBytes >= TAKEN_STEP_BYTES) {
          send({ kind: 'taken', byteCount: takenBytes });
          takenBytes = 0;
        }
        yield Buffer.from(reply.bytes.buffer, reply.bytes.byteOffset, reply.bytes.length);
      }
    }
  } finally {
    await worker.terminate();
  }
}

/** Gives the same bytes and errors as `decompressXz`. Read it to its end or call `return`, which ends the thread. */
export async function* decompressXzFile(bytes: Bytes): Bytes {
  const [head, all] = await peek(bytes, MIN_BYTES_FOR_THREAD);
  yield* head.length < MIN_BYTES_FOR_THREAD ? decompressXz(all) : decompressInThread(all);
}
