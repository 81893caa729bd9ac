// Streams of bytes, and how they become text.
import { isAscii } from 'node:buffer';

export type Bytes = AsyncIterable<Buffer>;

export const LINE_FEED = 10;
export const READ_BUFFER_BYTES = 512 * 1024;
/** A string of this size is allocated in V8's young generation. A larger one needs new pages from the kernel. */
export const TEXT_SLICE_BYTES = 64 * 1024;

/** ASCII reads the same as Latin-1, which decodes faster. */
export const decodeUtf8 = (bytes: Buffer): string => bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');

/** Returns the first bytes of a stream, and a stream that still starts with them. */
export async function peek(bytes: Bytes, length: number): Promise<[head: Buffer, all: Bytes]> {
  const iterator = bytes[Symbol.asyncIterator]();
  const firstChunks: Buffer[] = [];
  let size = 0;
  while (size < length) {
    const next = await iterator.next();
    if (next.done) break;
    firstChunks.push(next.value);
    size += next.value.length;
  }
  async function* replay(): Bytes {
    yield* firstChunks.splice(0);
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  }
  return [Buffer.concat(firstChunks, Math.min(length, size)), replay()];
}
