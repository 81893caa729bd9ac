// The function `hash` of shared/lib/hash.ts, for ASCII that comes in pieces. Stores hold its results, so both must agree.
import { byteAt } from './bytes';

let low: u32 = 0;
let high: u32 = 0;

export function startHash(): void {
  low = 0x811c9dc5;
  high = 0x9e3779b9;
}

export function hashByte(byte: i32): void {
  low = (low ^ byte) * 0x01000193;
  high = (rotl<u32>(high, 5) * 0x85ebca6b) ^ byte;
}

export function hashBytes(start: i32, length: i32): void {
  for (let at = start; at < start + length; at++) hashByte(byteAt(at));
}

export function finishHash(): i64 {
  low = (low ^ (low >>> 15) ^ high) * 0xc2b2ae35;
  high = (high ^ (high >>> 13) ^ (low >>> 7)) * 0x27d4eb2f;
  return (i64(high >>> 11) << 32) + i64(low ^ (low >>> 16));
}
