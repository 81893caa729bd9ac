// CRC-32C is the one checksum that every object in Cloud Storage has. Node's `crc32` uses another polynomial.

/** Castagnoli's polynomial, with its bits reversed. */
const POLYNOMIAL = 0x82f63b78;
const BITS_PER_BYTE = 8;
const REMAINDERS = Int32Array.from({ length: 256 }, (_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < BITS_PER_BYTE; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
  return remainder;
});

/** `previous` is the checksum of the bytes before these. */
export function crc32c(bytes: Uint8Array, previous = 0): number {
  let state = ~previous;
  for (let index = 0; index < bytes.length; index++)
    state = (REMAINDERS[(state ^ (bytes[index] ?? 0)) & 0xff] ?? 0) ^ (state >>> BITS_PER_BYTE);
  return ~state >>> 0;
}

/** Cloud Storage gives a checksum as big-endian bytes in base64. */
export function formatCrc32c(checksum: number): string {
  const bytes = Buffer.alloc(Uint32Array.BYTES_PER_ELEMENT);
  bytes.writeUInt32BE(checksum);
  return bytes.toString('base64');
}
