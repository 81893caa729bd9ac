/**
 * A fast 53-bit hash that tells records apart. It is not cryptographic. Its results are stored, so it must not change.
 * It mixes two 32-bit halves, with the usual constants of FNV-1a, MurmurHash3 and xxHash.
 */
export function hash(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 0x9e3779b9 | 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ code;
  }
  low = Math.imul(low ^ (low >>> 15) ^ high, 0xc2b2ae35);
  high = Math.imul(high ^ (high >>> 13) ^ (low >>> 7), 0x27d4eb2f);
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0);
}

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';
export const HASH_BASE = DIGITS.length;

/** The hash's last digits in base 36. `toString(36)` is ten times slower, and every field of every body is hashed. */
export function shortHash(text: string, length: number): string {
  let digits = '';
  for (let value = hash(text); digits.length < length;) {
    const quotient = Math.floor(value / 36);
    digits = DIGITS.charAt((value - quotient * 36) | 0) + digits;
    value = quotient;
  }
  return digits;
}
