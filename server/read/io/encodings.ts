// Recognises compression and text encodings by a file's first bytes (its head), and undoes them.
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { LINE_FEED, READ_BUFFER_BYTES, TEXT_SLICE_BYTES, type Bytes } from './bytes';
import { decompressXz } from './xz';

const CARRIAGE_RETURN = 13;
const SIGNATURES = { gzip: '\x1f\x8b', xz: '\xfd7zXZ\0', zip: 'PK\x03\x04', bzip2: 'BZh9', tar: 'ustar' };
const TAR_SIGNATURE_OFFSET = 257;
const ZERO_OR_INVALID_UTF8 = /[\0\ufffd]/;

export function hasSignature(head: Buffer, format: keyof typeof SIGNATURES): boolean {
  // A compressed stream can hold a tar header uncompressed, so its own signature comes first.
  if (format === 'tar' && (hasSignature(head, 'gzip') || hasSignature(head, 'xz'))) return false;
  const offset = format === 'tar' ? TAR_SIGNATURE_OFFSET : 0;
  return head.toString('latin1', offset, offset + SIGNATURES[format].length) === SIGNATURES[format];
}

/** A stray zero is only damage, and so are many zeros further in: a node that loses power leaves them in its log. */
export function isBinary(head: Buffer): boolean {
  const start = head.toString('utf8', 0, 512);
  return (start.includes('\0') && start.split(ZERO_OR_INVALID_UTF8).length > 4) || hasSignature(head, 'bzip2');
}

/** Undoes one layer of compression or encoding. Returns null if there is none. */
export function decodeOuterLayer(head: Buffer, bytes: Bytes): Bytes | null {
  if (hasSignature(head, 'gzip')) return decompressGzip(bytes);
  if (hasSignature(head, 'xz')) return decompressXz(bytes);
  // PowerShell's `>` writes UTF-16. Without a byte order mark, ASCII text in it has a zero in every other byte.
  const hasZerosAt = (offset: 0 | 1): boolean =>
    head.length >= 8 && [0, 2, 4, 6].every((index) => head[index + offset] === 0 && head[index + 1 - offset] !== 0);
  if ((head[0] === 0xff && head[1] === 0xfe) || hasZerosAt(1)) return convertToUtf8(bytes, 'utf-16le');
  if ((head[0] === 0xfe && head[1] === 0xff) || hasZerosAt(0)) return convertToUtf8(bytes, 'utf-16be');
  const endsLinesWithCr = head.subarray(0, -1).includes(CARRIAGE_RETURN) && !head.includes(LINE_FEED);
  return endsLinesWithCr ? convertToLineFeeds(bytes) : null;
}

async function* decompressGzip(bytes: Bytes): Bytes {
  const gunzip = createGunzip({ chunkSize: READ_BUFFER_BYTES });
  pipeline(bytes, gunzip, () => undefined);
  try {
    for await (const chunk of gunzip as Bytes)
      for (let at = 0; at < chunk.length; at += TEXT_SLICE_BYTES) yield chunk.subarray(at, at + TEXT_SLICE_BYTES);
  } catch (error) {
    // What was decompressed before the damage is still in the stream's buffer, and still good.
    for (let chunk: unknown = gunzip.read(); Buffer.isBuffer(chunk); chunk = gunzip.read()) yield chunk;
    throw error;
  }
}

async function* convertToUtf8(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* convertToLineFeeds(bytes: Bytes): Bytes {
  for await (const chunk of bytes)
    yield Buffer.from(chunk.map((byte) => (byte === CARRIAGE_RETURN ? LINE_FEED : byte)));
}
