// Checks that bytes are valid JSON, and notes where the wanted values are. It accepts nothing that `JSON.parse` refuses.
// Each function takes the address of a value's first byte, and returns the address after the value or `DECLINED`.
// None needs to know where the text ends: a line feed is valid nowhere, and the caller puts one after the text.
import { DECLINED, Slot } from '../layout';
import {
  BACKSLASH,
  CARRIAGE_RETURN,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DOT,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  PLUS,
  QUOTE,
  SPACE,
  TAB,
  ZERO,
  byteAt,
  isDigit,
  isOneOf,
  spells,
} from './bytes';
import { stepToMark } from './marks';
import { clearSlots, fillSlot, findSlot, hasWantedKeys, isFilled } from './slots';

/** This bounds the recursion. */
const MAX_DEPTH = 100;
const UNICODE_ESCAPE_DIGITS = 4;

function isSpace(byte: i32): bool {
  return byte === SPACE || byte === TAB || byte === CARRIAGE_RETURN;
}

function skipSomeSpaces(at: i32): i32 {
  while (isSpace(byteAt(at))) at++;
  return at;
}

/** An API server writes no spaces, so this first tests for that. */
// @inline
function skipSpaces(at: i32): i32 {
  return byteAt(at) > SPACE ? at : skipSomeSpaces(at);
}

function scanEscape(at: i32): i32 {
  if (byteAt(at + 1) === QUOTE || isOneOf(byteAt(at + 1), '\\/bfnrt')) return at + 2;
  if (!isOneOf(byteAt(at + 1), 'u')) return DECLINED;
  const end = at + 2 + UNICODE_ESCAPE_DIGITS;
  for (let digit = at + 2; digit < end; digit++) if (!isOneOf(byteAt(digit), '0123456789abcdefABCDEF')) return DECLINED;
  return end;
}

/** Bytes that are not valid UTF-8 pass, since decoding turns them into replacement characters. */
function scanRestOfString(at: i32): i32 {
  for (; byteAt(at) !== QUOTE; at = stepToMark(at)) {
    if (byteAt(at) === BACKSLASH) at = scanEscape(at);
    else if (byteAt(at) < SPACE) return DECLINED;
    if (at === DECLINED) return DECLINED;
  }
  return at + 1;
}

// @inline
function scanString(at: i32): i32 {
  const stop = stepToMark(at + 1);
  return byteAt(stop) === QUOTE ? stop + 1 : scanRestOfString(stop);
}

function scanDigits(at: i32): i32 {
  if (!isDigit(byteAt(at))) return DECLINED;
  while (isDigit(byteAt(at))) at++;
  return at;
}

function scanNumber(at: i32): i32 {
  if (byteAt(at) === MINUS) at++;
  at = byteAt(at) === ZERO ? at + 1 : scanDigits(at);
  if (at !== DECLINED && byteAt(at) === DOT) at = scanDigits(at + 1);
  if (at === DECLINED || !isOneOf(byteAt(at), 'eE')) return at;
  const hasSign = byteAt(at + 1) === PLUS || byteAt(at + 1) === MINUS;
  return scanDigits(hasSign ? at + 2 : at + 1);
}

function scanArray(at: i32, depth: i32): i32 {
  at = skipSpaces(at + 1);
  if (byteAt(at) === CLOSE_BRACKET) return at + 1;
  while (true) {
    at = scanValue(at, Slot.None, depth);
    if (at === DECLINED) return DECLINED;
    at = skipSpaces(at);
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_BRACKET ? at + 1 : DECLINED;
    at = skipSpaces(at + 1);
  }
}

function hasEscape(start: i32, length: i32): bool {
  for (let at = start; at < start + length; at++) if (byteAt(at) === BACKSLASH) return true;
  return false;
}

/** Scans a key, its colon and its value, in the object that fills `parent`. */
// @inline
function scanMember(at: i32, parent: Slot, depth: i32): i32 {
  if (byteAt(at) !== QUOTE) return DECLINED;
  const key = at + 1;
  at = scanString(at);
  if (at === DECLINED) return DECLINED;
  let slot = Slot.None;
  if (hasWantedKeys(parent)) {
    const length = at - 1 - key;
    // A key with an escape might spell a wanted one. Only in a short key without one is the quote the first mark.
    if (stepToMark(key) !== at - 1 && hasEscape(key, length)) return DECLINED;
    slot = findSlot(parent, key, length);
  }
  at = skipSpaces(at);
  if (byteAt(at) !== COLON) return DECLINED;
  const start = skipSpaces(at + 1);
  const end = scanValue(start, slot, depth);
  if (slot === Slot.None) return end;
  // A repeated key replaces the earlier value with all that is inside it, which slots cannot express.
  if (isFilled(slot)) return DECLINED;
  fillSlot(slot, start, end);
  return end;
}

function scanObject(at: i32, slot: Slot, depth: i32): i32 {
  at = skipSpaces(at + 1);
  if (byteAt(at) === CLOSE_BRACE) return at + 1;
  while (true) {
    at = scanMember(at, slot, depth);
    if (at === DECLINED) return DECLINED;
    at = skipSpaces(at);
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_BRACE ? at + 1 : DECLINED;
    at = skipSpaces(at + 1);
  }
}

function scanOtherValue(at: i32, slot: Slot, depth: i32): i32 {
  const first = byteAt(at);
  if (depth >= MAX_DEPTH) return DECLINED;
  if (first === OPEN_BRACE) return scanObject(at, slot, depth + 1);
  if (first === OPEN_BRACKET) return scanArray(at, depth + 1);
  if (first === MINUS || isDigit(first)) return scanNumber(at);
  if (spells(at, 'null')) return at + 'null'.length;
  if (spells(at, 'true')) return at + 'true'.length;
  return spells(at, 'false') ? at + 'false'.length : DECLINED;
}

// @inline
function scanValue(at: i32, slot: Slot, depth: i32): i32 {
  return byteAt(at) === QUOTE ? scanString(at) : scanOtherValue(at, slot, depth);
}

/** Fills the slots from the object at this address, and returns the address after it and any spaces. */
export function scanEvent(at: i32): i32 {
  clearSlots();
  const start = skipSpaces(at);
  const end = byteAt(start) === OPEN_BRACE ? scanObject(start, Slot.Event, 1) : DECLINED;
  if (end === DECLINED) return DECLINED;
  fillSlot(Slot.Event, start, end);
  return skipSpaces(end);
}
