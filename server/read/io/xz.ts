// Decompresses xz files, also those made of several xz streams.
import { createRequire } from 'node:module';
import type { Bytes } from './bytes';

const FOOTER_SIGNATURE = 'YZ';
/** The end of one xz stream and the start of the next, as `cat` and parallel compressors leave them. */
const STREAM_BOUNDARY = Buffer.from(`${FOOTER_SIGNATURE}\xfd7zXZ\0`, 'latin1');

/**
 * One copy of the library decodes one stream at a time, so an xz inside another, or after an abandoned one, would wait
 * for ever. Each stream therefore loads a copy of its own, whose memory is also freed when the stream ends.
 */
function loadLibraryCopy(): typeof import('xz-decompress') {
  const require = createRequire(import.meta.url);
  const library = require('xz-decompress') as typeof import('xz-decompress');
  delete require.cache[require.resolve('xz-decompress')];
  return library;
}

async function* decompressStream(chunks: AsyncIterator<Buffer>): Bytes {
  const { XzReadableStream } = loadLibraryCopy();
  const compressed = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
  const reader = new XzReadableStream(compressed).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read())
    yield Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
}

/** The library stops at the end of the first stream, so the input is split at each boundary. */
export async function* decompressXz(bytes: Bytes): Bytes {
  const chunks = bytes[Symbol.asyncIterator]();
  let buffered = Buffer.alloc(0);
  let hasNextStream = true;
  async function* readToBoundary(): AsyncGenerator<Buffer> {
    while (!buffered.includes(STREAM_BOUNDARY)) {
      const next = await chunks.next();
      if (next.done) break;
      // The last bytes stay buffered, since a boundary may begin in them.
      const safeLength = Math.max(0, buffered.length - STREAM_BOUNDARY.length);
      if (safeLength > 0) yield buffered.subarray(0, safeLength);
      buffered = Buffer.concat([buffered.subarray(safeLength), next.value]);
    }
    const boundary = buffered.indexOf(STREAM_BOUNDARY);
    hasNextStream = boundary >= 0;
    const lastChunk = hasNextStream ? buffered.subarray(0, boundary + FOOTER_SIGNATURE.length) : buffered;
    buffered = buffered.subarray(lastChunk.length);
    yield lastChunk;
  }
  while (hasNextStream) {
    hasNextStream = false;
    yield* decompressStream(readToBoundary());
  }
}
