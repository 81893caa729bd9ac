// The function `hash` of shared/lib/hash.ts, for ASCII that comes in pieces. Stores hold its results, so both must agree.
import { byteAt } from './bytes';

let low: u32 = 0;
let high: u32 = 0;

export function startHash(): void {
  low = 0x811c9dc5;
  high = 0x9e3779b9;
}

// @inline
function mixLow(half: u32, byte: i32): u32 {
  return (half ^ byte) * 0x01000193;
}

// @inline
function mixHigh(half: u32, byte: i32): u32 {
  return (rotl<u32>(half, 5) * 0x85ebca6b) ^ byte;
}

export function hashByte(byte: i32): void {
  low = mixLow(low, byte);
  high = mixHigh(high, byte);
}

/** The loop works on local variables, which stay in registers. */
export function hashBytes(start: i32, length: i32): void {
  let nextLow = low;
  let nextHigh = high;
  for (let at = start; at < start + length; at++) {
    nextLow = mixLow(nextLow, byteAt(at));
    nextHigh = mixHigh(nextHigh, byteAt(at));
  }
  low = nextLow;
  high = nextHigh;
}

export function finishHash(): i64 {
  low = (low ^ (low >>> 15) ^ high) * 0xc2b2ae35;
  high = (high ^ (high >>> 13) ^ (low >>> 7)) * 0x27d4eb2f;
  return (i64(high >>> 11) << 32) + i64(low ^ (low >>> 16));
}
