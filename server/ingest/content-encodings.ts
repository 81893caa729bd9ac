// Undoes a request's Content-Encoding, and bounds what it may unpack to.
import { snappyUncompress } from 'hysnappy';
import { pipeline } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { READ_BUFFER_BYTES, type Bytes } from '../read/io/bytes';
import { LIMITS, formatMebibytes } from '../read/io/read-limits';

/** A snappy block can only be unpacked whole, in memory. Vector sends at most 10 MB by default. */
const MAX_SNAPPY_BYTES = 32 * 2 ** 20;
/** A snappy block starts with its unpacked size, in groups of seven bits. A high bit says that another follows. */
const SNAPPY_SIZE = { maxBytes: 5, base: 128 };
const START_OF_JSON = /^[ \t\r\n]{0,100}[[{]/;

const createTooLargeError = (limit: string): UserError =>
  new UserError(`The body unpacks to over ${limit}. Nothing was stored.`, 413);

const createDamageError = (error: unknown): UserError =>
  new UserError(`The body cannot be unpacked: ${errorMessage(error)}. Nothing was stored.`);

/** Takes both gzip and zlib, which HTTP calls `deflate`. */
async function* unzip(packed: Bytes, maxBytes: number): Bytes {
  const stream = createUnzip({ chunkSize: READ_BUFFER_BYTES });
  pipeline(packed, stream, () => undefined);
  let size = 0;
  try {
    for await (const chunk of stream as Bytes) {
      size += chunk.length;
      if (size > maxBytes) throw createTooLargeError(formatMebibytes(maxBytes));
      if (size > Math.max(LIMITS.freeExpansionBytes, stream.bytesWritten * LIMITS.expansionRatio))
        throw createTooLargeError(`${LIMITS.expansionRatio} times its size`);
      yield chunk;
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith('Z_') ? createDamageError(error) : error;
  }
}

function readSnappySize(block: Buffer): number {
  const { maxBytes, base } = SNAPPY_SIZE;
  const sizeLength = block.subarray(0, maxBytes).findIndex((byte) => byte < base) + 1;
  return block.subarray(0, sizeLength).reduceRight((size, byte) => size * base + (byte % base), 0);
}

function unpackSnappyBlock(block: Buffer, size: number): Buffer {
  try {
    return Buffer.from(snappyUncompress(block, size).buffer);
  } catch {
    throw createDamageError('it is not one whole snappy block');
  }
}

/** Takes snappy's raw format, which Vector sends, and not its framed one. */
async function* unpackSnappy(packed: Bytes): Bytes {
  const limit = `${formatMebibytes(MAX_SNAPPY_BYTES)}, the limit for snappy. Send smaller batches, or use gzip`;
  const chunks: Buffer[] = [];
  let packedSize = 0;
  for await (const chunk of packed) {
    packedSize += chunk.length;
    if (packedSize > MAX_SNAPPY_BYTES) throw createTooLargeError(limit);
    chunks.push(chunk);
  }
  const block = Buffer.concat(chunks.splice(0));
  const size = readSnappySize(block);
  if (size > MAX_SNAPPY_BYTES) throw createTooLargeError(limit);
  const unpacked = unpackSnappyBlock(block, size);
  for (let at = 0; at < size; at += READ_BUFFER_BYTES) yield unpacked.subarray(at, at + READ_BUFFER_BYTES);
}

/** Some senders put a character set in the header, such as `UTF-8`. Their body is plain JSON, which no packed one is. */
async function* requirePlainJson(body: Bytes, encoding: string): Bytes {
  let isFirst = true;
  for await (const chunk of body) {
    if (isFirst && !START_OF_JSON.test(chunk.toString('latin1')))
      throw new UserError(
        `The Content-Encoding "${encoding}" is not gzip, deflate or snappy. Nothing was stored.`,
        415,
      );
    isFirst = false;
    yield chunk;
  }
}

export function decodeContent(body: Bytes, contentEncoding: string | undefined, maxBytes: number): Bytes {
  const encoding = contentEncoding?.toLowerCase() || 'identity';
  if (encoding === 'identity') return body;
  if (encoding === 'gzip' || encoding === 'deflate') return unzip(body, maxBytes);
  if (encoding === 'snappy') return unpackSnappy(body);
  return requirePlainJson(body, encoding);
}
