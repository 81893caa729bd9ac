// Reads a stream of bytes in pieces of a given length.
import type { Bytes } from './bytes';

export class ByteReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private buffered: Buffer = Buffer.alloc(0);

  constructor(bytes: Bytes) {
    this.chunks = bytes[Symbol.asyncIterator]();
  }

  /** Returns the next bytes and leaves them to be read. They are fewer than `length` only at the end. */
  async peek(length: number): Promise<Buffer> {
    while (this.buffered.length < length) {
      const next = await this.chunks.next();
      if (next.done) break;
      this.buffered = this.buffered.length > 0 ? Buffer.concat([this.buffered, next.value]) : next.value;
    }
    return this.buffered.subarray(0, length);
  }

  async take(length: number): Promise<Buffer> {
    const bytes = await this.peek(length);
    this.buffered = this.buffered.subarray(bytes.length);
    return bytes;
  }

  async skipZeros(): Promise<void> {
    while ((await this.peek(1))[0] === 0) {
      const end = this.buffered.findIndex((byte) => byte !== 0);
      await this.take(end < 0 ? this.buffered.length : end);
    }
  }
}
