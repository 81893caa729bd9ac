// Follows the headers of an xz stream, to find its end and the options that it was packed with.
// The layout is that of https://tukaani.org/xz/xz-file-format.txt. Whether it is intact is left to the decoder.
import { crc32 } from 'node:zlib';
import type { ByteReader } from './byte-reader';
import { formatMebibytes } from './read-limits';

export const XZ_SIGNATURE = '\xfd7zXZ\0';
const STREAM_HEADER_BYTES = 12;
const STREAM_FOOTER_BYTES = 12;
const CRC32_BYTES = 4;
/** Every part of a stream is padded to a multiple of this. */
const ALIGNMENT = 4;
/** A number has seven bits in each byte. The eighth says that another byte follows. */
const MORE_BYTES_BIT = 0x80;
const MAX_NUMBER_BYTES = 9;

const CHECKS = { none: 0, crc32: 1, crc64: 4, sha256: 10 };
const FILTERS = { delta: 0x03, firstBcj: 0x04, lastBcj: 0x0b, lzma2: 0x21 };
/** Each of these flags of a block says that its header gives a size before the filters. */
const SIZE_FLAGS = [0x40, 0x80];
/** The decoder's limit, which is what `xz -9` uses. */
const MAX_DICTIONARY_BYTES = 64 * 2 ** 20;
/** An LZMA2 chunk's first byte says what it is: 0 ends the block, 1 and 2 are stored bytes, and the others start here. */
const CHUNK_TYPES = { compressed: 0x80, withProperties: 0xc0 };
const CHUNK_HEADER_BYTES = { stored: 3, compressed: 5, withProperties: 6 };

const countPadding = (length: number): number => (ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT;
const measureCheck = (check: number): number => (check === CHECKS.none ? 0 : 4 << Math.floor((check - 1) / 3));

/** A damaged header must not be taken for an option. */
const endsInItsCrc32 = (bytes: Buffer): boolean =>
  bytes.length > CRC32_BYTES &&
  crc32(bytes.subarray(0, -CRC32_BYTES)) === bytes.readUInt32LE(bytes.length - CRC32_BYTES);

/** Returns the offset after `count` numbers. */
function skipNumbers(bytes: Buffer, start: number, count: number): number {
  let offset = start;
  for (let left = count; left > 0; offset++) if ((bytes[offset] ?? 0) < MORE_BYTES_BIT) left--;
  return offset;
}

function describeUnsupportedCheck(check: number): string | undefined {
  if ([CHECKS.none, CHECKS.crc32, CHECKS.crc64].includes(check)) return undefined;
  return check === CHECKS.sha256 ? 'a SHA-256 check' : `a check of type ${check}`;
}

/** LZMA2 is always the last filter, so a block that begins with it has no other. */
function describeUnsupportedFilter(blockHeader: Buffer): string | undefined {
  const [, flags = 0] = blockHeader;
  const filterStart = skipNumbers(blockHeader, 2, SIZE_FLAGS.filter((flag) => flags & flag).length);
  const [filter = 0, , dictionaryCode = 0] = blockHeader.subarray(filterStart);
  if (filter === FILTERS.delta) return 'the delta filter';
  if (filter >= FILTERS.firstBcj && filter <= FILTERS.lastBcj) return 'a BCJ filter';
  if (filter !== FILTERS.lzma2) return 'a filter other than LZMA2';
  const dictionaryBytes = (2 + (dictionaryCode % 2)) * 2 ** (Math.floor(dictionaryCode / 2) + 11);
  if (dictionaryBytes <= MAX_DICTIONARY_BYTES) return undefined;
  return `a dictionary of ${formatMebibytes(dictionaryBytes)} (the limit is ${formatMebibytes(MAX_DICTIONARY_BYTES)})`;
}

/** An LZMA2 chunk's header has the length of its data, less one. */
function measureChunk(header: Buffer): number {
  const [type = 0] = header;
  if (type === 0 || header.length < CHUNK_HEADER_BYTES.withProperties) return 1;
  if (type < CHUNK_TYPES.compressed) return CHUNK_HEADER_BYTES.stored + header.readUInt16BE(1) + 1;
  const headerBytes = CHUNK_HEADER_BYTES[type < CHUNK_TYPES.withProperties ? 'compressed' : 'withProperties'];
  return headerBytes + header.readUInt16BE(3) + 1;
}

export class XzStream {
  /** The first option seen so far that the decoder lacks, such as "a BCJ filter". */
  unsupportedOption: string | undefined;

  constructor(private readonly input: ByteReader) {}

  /** Yields the stream's bytes, and leaves the input just after them. */
  async *readBytes(): AsyncGenerator<Buffer> {
    const { input } = this;
    const header = await input.take(STREAM_HEADER_BYTES);
    const flags = header.subarray(XZ_SIGNATURE.length);
    const check = (flags[1] ?? 0) & 0x0f;
    if (endsInItsCrc32(flags)) this.unsupportedOption = describeUnsupportedCheck(check);
    yield header;
    let blockCount = 0;
    // A block begins with the size of its header, and the index after the last block with a zero.
    for (let [size] = await input.peek(1); size; [size] = await input.peek(1)) {
      yield* this.readBlock((size + 1) * ALIGNMENT, measureCheck(check));
      blockCount += 1;
    }
    // The index has the number of blocks, and two sizes for each.
    const numberCount = 1 + 2 * blockCount;
    const indexBytes = skipNumbers(await input.peek(1 + numberCount * MAX_NUMBER_BYTES), 1, numberCount);
    yield await input.take(indexBytes + countPadding(indexBytes) + CRC32_BYTES + STREAM_FOOTER_BYTES);
  }

  private async *readBlock(headerBytes: number, checkBytes: number): AsyncGenerator<Buffer> {
    const { input } = this;
    const header = await input.take(headerBytes);
    if (endsInItsCrc32(header)) this.unsupportedOption ??= describeUnsupportedFilter(header);
    yield header;
    let dataBytes = 0;
    let chunk: Buffer;
    do {
      chunk = await input.take(measureChunk(await input.peek(CHUNK_HEADER_BYTES.withProperties)));
      dataBytes += chunk.length;
      yield chunk;
    } while (chunk[0]);
    yield await input.take(countPadding(dataBytes) + checkBytes);
  }
}
