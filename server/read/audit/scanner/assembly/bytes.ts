// The characters that the scanner knows, and tests on single bytes and on vectors of sixteen.

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const QUESTION_MARK = 0x3f;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const TILDE = 0x7e;

export function byteAt(at: i32): i32 {
  return load<u8>(at);
}

export function isDigit(byte: i32): bool {
  return u32(byte - ZERO) < 10;
}

/** Whether the byte is one of the characters. */
export function isOneOf(byte: i32, characters: string): bool {
  for (let index = 0; index < characters.length; index++) if (characters.charCodeAt(index) === byte) return true;
  return false;
}

/** Whether the bytes from this address on are the characters of the text. */
export function spells(at: i32, text: string): bool {
  for (let index = 0; index < text.length; index++) if (byteAt(at + index) !== text.charCodeAt(index)) return false;
  return true;
}

/** Returns a vector with all bits set in each lane that holds the byte. */
export function lanesEqualTo(bytes: v128, byte: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}

/** Returns the index of the first lane that is set, or 32 if there is none. */
export function findFirstLane(lanes: v128): i32 {
  return ctz(i8x16.bitmask(lanes));
}
