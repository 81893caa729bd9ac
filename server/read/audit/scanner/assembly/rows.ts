// Encodes the scanned write as a row of tab-separated cells, exactly as `PlainRows` would encode its `Write`.
// Each `append` function takes the address at which to write, and returns the address after what it wrote.
import { Cell, Slot, VECTOR_BYTES } from '../layout';
import { DOT, LINE_FEED, MINUS, QUESTION_MARK, SLASH, SPACE, TAB, ZERO, findFirstLane, lanesEqualTo } from './bytes';
import { readCode } from './event';
import { finishHash, hashByte, hashBytes, startHash } from './hash';
import { getTextLength, getTextStart, isText } from './slots';

/** The cells that are not in a slot. */
class WriteValues {
  at: i64 = 0;
  latency: i64 = 0;
  request: i64 = 0;
  formerRequest: i64 = 0;
  line: i64 = 0;
  heartbeat: bool = false;
  path: i32 = 0;
  pathLength: i32 = 0;
}

const write = new WriteValues();

/** Returns the length of the request's URI without its query. */
function measureRequestPath(): i32 {
  const length = getTextLength(Slot.RequestUri);
  for (let offset = 0; offset < length; offset += VECTOR_BYTES) {
    const first = findFirstLane(lanesEqualTo(v128.load(getTextStart(Slot.RequestUri) + offset), QUESTION_MARK));
    if (first < VECTOR_BYTES) return min(offset + first, length);
  }
  return length;
}

/** Hashes `AUDIT_ID VERB URI USER`, with the first `uriLength` bytes of the URI. */
function hashRequest(uriLength: i32): i64 {
  startHash();
  hashBytes(getTextStart(Slot.AuditId), getTextLength(Slot.AuditId));
  hashByte(SPACE);
  hashBytes(getTextStart(Slot.Verb), getTextLength(Slot.Verb));
  hashByte(SPACE);
  hashBytes(getTextStart(Slot.RequestUri), uriLength);
  hashByte(SPACE);
  hashBytes(getTextStart(Slot.Username), getTextLength(Slot.Username));
  return finishHash();
}

export function setPath(start: i32, length: i32): void {
  write.path = start;
  write.pathLength = length;
}

/** Completes the write that the slots describe. Returns whether earlier releases gave its request another hash. */
export function setWrite(at: f64, latency: f64, line: f64, heartbeat: bool): bool {
  write.at = i64(at);
  write.latency = i64(latency);
  write.line = i64(line);
  write.heartbeat = heartbeat;
  const pathLength = measureRequestPath();
  const hasQuery = pathLength < getTextLength(Slot.RequestUri);
  write.request = hashRequest(pathLength);
  if (hasQuery) write.formerRequest = hashRequest(getTextLength(Slot.RequestUri));
  return hasQuery;
}

// @inline
function appendByte(out: i32, byte: i32): i32 {
  store<u8>(out, byte);
  return out + 1;
}

function appendBytes(out: i32, start: i32, length: i32): i32 {
  for (let offset = 0; offset < length; offset += VECTOR_BYTES) v128.store(out + offset, v128.load(start + offset));
  return out + length;
}

function appendText(out: i32, slot: Slot): i32 {
  return appendBytes(out, getTextStart(slot), getTextLength(slot));
}

function appendNumber(out: i32, value: i64): i32 {
  if (value < 0) out = appendByte(out, MINUS);
  let rest = u64(abs(value));
  let end = out + 1;
  for (let limit: u64 = 10; rest >= limit; limit *= 10) end++;
  for (let digit = end - 1; digit >= out; digit--, rest /= 10) store<u8>(digit, ZERO + i32(rest % 10));
  return end;
}

function appendKeyPart(out: i32, slot: Slot): i32 {
  out = appendByte(out, SLASH);
  return getTextLength(slot) > 0 ? appendText(out, slot) : appendByte(out, MINUS);
}

/** Appends `PLURAL[.GROUP]/NAMESPACE/NAME`, with `-` for no value. */
function appendObjectKey(out: i32): i32 {
  out = appendText(out, Slot.Resource);
  if (getTextLength(Slot.ApiGroup) > 0) out = appendText(appendByte(out, DOT), Slot.ApiGroup);
  // An API server gives a namespace itself as its namespace.
  const isNamespace = isText(Slot.Resource, 'namespaces') && getTextLength(Slot.ApiGroup) === 0;
  return appendKeyPart(appendKeyPart(out, isNamespace ? Slot.None : Slot.Namespace), Slot.Name);
}

function hasSentVersion(): bool {
  return isText(Slot.Verb, 'update') && !isText(Slot.ResourceVersion, '0');
}

function appendCell(out: i32, cell: Cell): i32 {
  switch (cell) {
    case Cell.at:
      return appendNumber(out, write.at);
    case Cell.latency:
      return appendNumber(out, write.latency);
    case Cell.auditId:
      return appendText(out, Slot.AuditId);
    case Cell.request:
      return appendNumber(out, write.request);
    case Cell.formerRequest:
      return appendNumber(out, write.formerRequest);
    case Cell.verb:
      return appendText(out, Slot.Verb);
    case Cell.user:
      return appendText(out, Slot.Username);
    case Cell.manager:
      return appendText(out, Slot.Manager);
    case Cell.object:
      return appendObjectKey(out);
    case Cell.subresource:
      return appendText(out, Slot.Subresource);
    case Cell.code:
      return appendNumber(out, readCode());
    case Cell.sentVersion:
      return hasSentVersion() ? appendText(out, Slot.ResourceVersion) : out;
    case Cell.partial:
      return appendNumber(out, i64(isText(Slot.Verb, 'patch') || isText(Slot.Subresource, 'scale')));
    case Cell.heartbeat:
      return appendNumber(out, i64(write.heartbeat));
    case Cell.path:
      return appendBytes(out, write.path, write.pathLength);
    case Cell.line:
      return appendNumber(out, write.line);
    // Only a body gives these.
    case Cell.resultVersion:
    case Cell.shape:
      return out;
  }
  return unreachable();
}

/** `cells` is the address of the row's layout, which has one byte for each `Cell`. */
export function appendRow(out: i32, cells: i32, cellCount: i32): i32 {
  for (let cell = cells; cell < cells + cellCount; cell++) out = appendByte(appendCell(out, load<u8>(cell)), TAB);
  store<u8>(out - 1, LINE_FEED);
  return out;
}
