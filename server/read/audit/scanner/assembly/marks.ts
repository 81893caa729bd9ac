// Marks the bytes that end or interrupt a string: quotes, backslashes and control characters. One pass tests sixteen
// bytes at a time and keeps a bit for each, so that the end of most strings is then found with a single load.
import { MAX_TEXT_BYTES, VECTOR_BYTES } from '../layout';
import { BACKSLASH, QUOTE, SPACE, lanesEqualTo } from './bytes';

/** A load gives 64 bits, of which up to 7 are for the bytes before the address. */
const MAX_STEP = 56;
const SPARE_BYTES = 128;

/** The address at which the caller puts the text to scan. */
export const TEXT = i32(heap.alloc(MAX_TEXT_BYTES + SPARE_BYTES));
/** The address that the bit for address 0 would have. */
const MARKS = i32(heap.alloc((MAX_TEXT_BYTES + SPARE_BYTES) / 8)) - TEXT / 8;

export function markText(length: i32): void {
  const end = TEXT + length;
  for (let at = TEXT, out = MARKS + TEXT / 8; at < end; at += VECTOR_BYTES, out += VECTOR_BYTES / 8) {
    const bytes = v128.load(at);
    const controls = i8x16.le_u(bytes, i8x16.splat(i8(SPACE - 1)));
    const marked = v128.or(v128.or(lanesEqualTo(bytes, QUOTE), lanesEqualTo(bytes, BACKSLASH)), controls);
    store<u16>(out, i8x16.bitmask(marked));
  }
}

/** Returns the address of the first marked byte from `at` on, but goes no further than `MAX_STEP` bytes. */
// @inline
export function stepToMark(at: i32): i32 {
  const bits = load<u64>(MARKS + (at >> 3)) >> (at & 7);
  return at + i32(ctz(bits | (u64(1) << MAX_STEP)));
}
