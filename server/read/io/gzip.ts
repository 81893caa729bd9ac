// Decompresses gzip. zlib works on a thread of its own, one chunk ahead of the reader.
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { errorMessage } from '../../../shared/lib/errors';
import type { Bytes } from './bytes';
import { formatMebibytes } from './read-limits';

/** Each chunk of output passes between threads, which takes as long whatever its size. */
const CHUNK_BYTES = 2 * 1024 * 1024;
const MIN_PIECE_BYTES = 16 * 1024;
/** A piece may be this fraction of the input before it. */
const PIECE_FRACTION = 1 / 4;

/**
 * When zlib meets damage, Node drops the output of that step, which ends with the piece of input or with the chunk of
 * output. Large steps are faster, so the pieces start small and grow: a small file then loses little too.
 */
async function* cutIntoGrowingPieces(bytes: Bytes): Bytes {
  let bytesBefore = 0;
  for await (let rest of bytes) {
    while (rest.length > 0) {
      const piece = rest.subarray(0, Math.max(MIN_PIECE_BYTES, bytesBefore * PIECE_FRACTION));
      rest = rest.subarray(piece.length);
      bytesBefore += piece.length;
      yield piece;
    }
  }
}

export async function* decompressGzip(bytes: Bytes): Bytes {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  pipeline(cutIntoGrowingPieces(bytes), gunzip, () => undefined);
  try {
    yield* gunzip as Bytes;
  } catch (error) {
    // The steps before the damage are still in the stream's buffer, and still good. A cut loses nothing before it.
    for (let chunk: unknown = gunzip.read(); Buffer.isBuffer(chunk); chunk = gunzip.read()) yield chunk;
    if ((error as NodeJS.ErrnoException).code !== 'Z_DATA_ERROR') throw error;
    throw new Error(`${errorMessage(error)}, noticed within the next ${formatMebibytes(CHUNK_BYTES)}`);
  }
}
