// Knows which keys are wanted, and keeps the place of each wanted value of the event that was scanned last.
import { MAX_PLAIN_BYTES, Slot, VECTOR_BYTES } from '../layout';
import { BACKSLASH, QUOTE, SPACE, TILDE, byteAt, findFirstLane, lanesEqualTo, spells } from './bytes';

const ENTRY_BYTES = 4;
const TABLE_BYTES = Slot.Count * ENTRY_BYTES;
/** Every wanted key is shorter than this. */
const KEY_LENGTH_LIMIT = 64;

/** By slot, the address of a value's first byte, or 0 if the event lacks it. A string includes its quotes. */
export const STARTS = i32(memory.data(TABLE_BYTES + VECTOR_BYTES));
/** By slot, the address after the value. */
export const ENDS = i32(memory.data(TABLE_BYTES));
/** By slot, the address of its key. */
const KEYS = i32(memory.data(TABLE_BYTES));
/** The keys of one length in one object form a chain. This has each chain's first slot, and the next has its links. */
const FIRST_IN_CHAIN = i32(memory.data(TABLE_BYTES * KEY_LENGTH_LIMIT));
const NEXT_IN_CHAIN = i32(memory.data(TABLE_BYTES));
/** By slot, whether any key inside its value is wanted. */
const HAS_WANTED_KEYS = i32(memory.data(TABLE_BYTES));

// @inline
function getEntry(table: i32, index: i32): i32 {
  return load<i32>(table + index * ENTRY_BYTES);
}

// @inline
function setEntry(table: i32, index: i32, value: i32): void {
  store<i32>(table + index * ENTRY_BYTES, value);
}

/** From now on, the value of this key in the object `parent` fills `slot`. */
export function wantKey(parent: Slot, key: i32, length: i32, slot: Slot): void {
  assert(length < KEY_LENGTH_LIMIT);
  const chain = parent * KEY_LENGTH_LIMIT + length;
  setEntry(KEYS, slot, key);
  setEntry(NEXT_IN_CHAIN, slot, getEntry(FIRST_IN_CHAIN, chain));
  setEntry(FIRST_IN_CHAIN, chain, slot);
  setEntry(HAS_WANTED_KEYS, parent, 1);
}

// @inline
export function hasWantedKeys(slot: Slot): bool {
  return getEntry(HAS_WANTED_KEYS, slot) !== 0;
}

// @inline
export function areEqual(first: i32, second: i32, length: i32): bool {
  for (let offset = 0; offset < length; offset += VECTOR_BYTES) {
    const difference = findFirstLane(i8x16.ne(v128.load(first + offset), v128.load(second + offset)));
    if (difference < VECTOR_BYTES) return offset + difference >= length;
  }
  return true;
}

// @inline
export function findSlot(parent: Slot, key: i32, length: i32): Slot {
  if (length >= KEY_LENGTH_LIMIT) return Slot.None;
  let slot: Slot = getEntry(FIRST_IN_CHAIN, parent * KEY_LENGTH_LIMIT + length);
  while (slot !== Slot.None && !areEqual(getEntry(KEYS, slot), key, length)) slot = getEntry(NEXT_IN_CHAIN, slot);
  return slot;
}

export function clearSlots(): void {
  for (let offset = 0; offset < TABLE_BYTES; offset += VECTOR_BYTES) v128.store(STARTS + offset, i8x16.splat(0));
}

// @inline
export function isFilled(slot: Slot): bool {
  return getEntry(STARTS, slot) !== 0;
}

// @inline
export function fillSlot(slot: Slot, start: i32, end: i32): void {
  setEntry(STARTS, slot, start);
  setEntry(ENDS, slot, end);
}

// @inline
export function getStart(slot: Slot): i32 {
  return getEntry(STARTS, slot);
}

/** The length of a value, or 0 if the event lacks it. */
// @inline
export function getLength(slot: Slot): i32 {
  return isFilled(slot) ? getEntry(ENDS, slot) - getStart(slot) : 0;
}

/** The address of a string's first character. */
// @inline
export function getTextStart(slot: Slot): i32 {
  return getStart(slot) + 1;
}

/** The length of a string without its quotes, or 0 if the event lacks it. */
// @inline
export function getTextLength(slot: Slot): i32 {
  return max(getLength(slot) - 2, 0);
}

/** Whether the value is this string of ASCII, written without escapes. */
// @inline
export function isText(slot: Slot, text: string): bool {
  return getTextLength(slot) === text.length && byteAt(getStart(slot)) === QUOTE && spells(getTextStart(slot), text);
}

/** Whether the value is missing, or is a short string of printable ASCII without escapes. A row can take it as it is. */
export function isPlainText(slot: Slot): bool {
  if (!isFilled(slot)) return true;
  const start = getTextStart(slot);
  const length = getTextLength(slot);
  if (byteAt(start - 1) !== QUOTE || length > MAX_PLAIN_BYTES) return false;
  for (let offset = 0; offset < length; offset += VECTOR_BYTES) {
    const bytes = v128.load(start + offset);
    const unprintable = v128.or(i8x16.lt_u(bytes, i8x16.splat(i8(SPACE))), i8x16.gt_u(bytes, i8x16.splat(i8(TILDE))));
    const first = findFirstLane(v128.or(unprintable, lanesEqualTo(bytes, BACKSLASH)));
    if (first < VECTOR_BYTES) return offset + first >= length;
  }
  return true;
}
