// Streams of bytes: looking ahead, decompressing and decoding.
import { isAscii } from 'node:buffer';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

export type Bytes = AsyncIterable<Buffer>;

export const READ_BUFFER_BYTES = 1 << 19;
/** Text of this size is born in V8's young space. A larger string gets fresh pages from the kernel each time. */
export const PIECE = 1 << 16;

export const decode = (bytes: Buffer): string => bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');

/** The first bytes, and the whole stream again. */
export async function peek(bytes: Bytes, length: number): Promise<[head: Buffer, all: Bytes]> {
  const iterator = bytes[Symbol.asyncIterator]();
  const seen: Buffer[] = [];
  let size = 0;
  while (size < length) {
    const next = await iterator.next();
    if (next.done) break;
    seen.push(next.value);
    size += next.value.length;
  }
  const head = Buffer.concat(seen, Math.min(length, size));
  async function* all(): Bytes {
    yield* seen.splice(0);
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  }
  return [head, all()];
}

export async function* gunzip(bytes: Bytes): Bytes {
  const inflater = createGunzip({ chunkSize: READ_BUFFER_BYTES });
  pipeline(bytes, inflater, () => undefined);
  try {
    for await (const chunk of inflater as Bytes)
      for (let start = 0; start < chunk.length; start += PIECE) yield chunk.subarray(start, start + PIECE);
  } catch (error) {
    // What was inflated before the damage is still in the buffer, and still good.
    for (let chunk: unknown = inflater.read(); Buffer.isBuffer(chunk); chunk = inflater.read()) yield chunk;
    throw error;
  }
}

/** PowerShell's `>` writes UTF-16. Without a mark, ASCII text in it has a zero in every other byte. */
export function utf16Kind(head: Buffer): 'utf-16le' | 'utf-16be' | null {
  const zeros = (offset: number): boolean =>
    head.length >= 8 && [0, 2, 4, 6].every((i) => head[i + offset] === 0 && head[i + 1 - offset] !== 0);
  if ((head[0] === 0xff && head[1] === 0xfe) || zeros(1)) return 'utf-16le';
  return (head[0] === 0xfe && head[1] === 0xff) || zeros(0) ? 'utf-16be' : null;
}

export async function* recode(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Lines that end in a bare carriage return. */
export async function* withLineFeeds(bytes: Bytes): Bytes {
  for await (const chunk of bytes) yield Buffer.from(chunk.map((byte) => (byte === 13 ? 10 : byte)));
}
