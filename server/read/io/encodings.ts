// Recognises compression and text encodings by a file's first bytes (its head), and undoes them.
import { findKey } from 'es-toolkit';
import { LINE_FEED, type Bytes } from './bytes';
import { decompressGzip } from './gzip';
import { XZ_SIGNATURE } from './xz-streams';
import { decompressXzFile } from './xz-thread';

const CARRIAGE_RETURN = 13;
/** The order matters: a compressed stream can hold a tar header uncompressed. */
const SIGNATURES = { gzip: '\x1f\x8b', xz: XZ_SIGNATURE, tar: 'ustar', zip: 'PK\x03\x04', bzip2: 'BZh9' };
const TAR_OFFSET = 257;
const BINARY_SAMPLE_BYTES = 512;
const ZERO_OR_INVALID_UTF8 = /[\0\ufffd]/;

export function detectFormat(head: Buffer): keyof typeof SIGNATURES | undefined {
  const text = head.toString('latin1');
  return findKey(SIGNATURES, (signature, format) => text.startsWith(signature, format === 'tar' ? TAR_OFFSET : 0));
}

/** A stray zero is only damage, and so are many zeros further in: a node that loses power leaves them in its log. */
export function isBinary(head: Buffer): boolean {
  const start = head.toString('utf8', 0, BINARY_SAMPLE_BYTES);
  return (start.includes('\0') && start.split(ZERO_OR_INVALID_UTF8).length > 4) || detectFormat(head) === 'bzip2';
}

/** Undoes one layer of compression or encoding. Returns null if there is none. */
export function decodeOuterLayer(head: Buffer, bytes: Bytes): Bytes | null {
  if (detectFormat(head) === 'gzip') return decompressGzip(bytes);
  if (detectFormat(head) === 'xz') return decompressXzFile(bytes);
  // PowerShell's `>` writes UTF-16. Without a byte order mark, ASCII text in it has a zero in every other byte.
  const hasZerosAt = (offset: 0 | 1): boolean =>
    head.length >= 8 && [0, 2, 4, 6].every((index) => head[index + offset] === 0 && head[index + 1 - offset] !== 0);
  if ((head[0] === 0xff && head[1] === 0xfe) || hasZerosAt(1)) return convertToUtf8(bytes, 'utf-16le');
  if ((head[0] === 0xfe && head[1] === 0xff) || hasZerosAt(0)) return convertToUtf8(bytes, 'utf-16be');
  const endsLinesWithCr = head.subarray(0, -1).includes(CARRIAGE_RETURN) && !head.includes(LINE_FEED);
  return endsLinesWithCr ? convertToLineFeeds(bytes) : null;
}

async function* convertToUtf8(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* convertToLineFeeds(bytes: Bytes): Bytes {
  for await (const chunk of bytes)
    yield Buffer.from(chunk.map((byte) => (byte === CARRIAGE_RETURN ? LINE_FEED : byte)));
}
