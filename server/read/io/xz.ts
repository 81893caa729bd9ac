// Decompresses xz files, also those made of several xz streams.
import { createRequire } from 'node:module';
import { ByteReader } from './byte-reader';
import type { Bytes } from './bytes';
import { XZ_SIGNATURE, XzStream } from './xz-streams';

/** The file may well be intact, but it was packed with an option that the decoder lacks. */
export class UnsupportedXzError extends Error {
  constructor(readonly option: string) {
    super(`this xz data uses ${option}, which Flapscope does not support. Unpack the file first with: xz -d`);
  }
}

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

async function* decompressStream(stream: XzStream): Bytes {
  const { XzReadableStream } = loadLibraryCopy();
  const chunks = stream.readBytes();
  const compressed = new ReadableStream<Uint8Array>({
    async pull(controller) {
      let next = await chunks.next();
      // The library takes an empty chunk for the end of its input.
      while (!next.done && next.value.length === 0) next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
  const reader = new XzReadableStream(compressed).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read())
      if (next.value.length > 0) yield Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
  } catch (error) {
    // The library's errors are numbers that do not tell an option from damage.
    throw stream.unsupportedOption ? new UnsupportedXzError(stream.unsupportedOption) : error;
  }
}

/** `cat` and parallel compressors leave several streams, and zeros may follow each. The library reads only one. */
export async function* decompressXz(bytes: Bytes): Bytes {
  const input = new ByteReader(bytes);
  while ((await input.peek(XZ_SIGNATURE.length)).toString('latin1') === XZ_SIGNATURE) {
    yield* decompressStream(new XzStream(input));
    await input.skipZeros();
  }
  if ((await input.peek(1)).length > 0) throw new Error('what follows the end of an xz stream is not xz');
}
