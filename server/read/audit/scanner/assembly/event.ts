// Says what the scanned object is, and reads its times and its code. `Other` and `ParsedEvent` are always safe answers.
import { Scanned, Slot } from '../layout';
import { QUOTE, ZERO, byteAt, isDigit } from './bytes';
import { areEqual, getLength, getStart, getTextLength, isFilled, isPlainText, isText } from './slots';

/** An API server writes a time as these two parts, in which 0 stands for any digit. */
const MINUTE_PART = '"0000-00-00T00:00:';
const SECONDS_PART = '00.000000Z"';
const MICROSECONDS_PER_MINUTE = 60_000_000;
const CODE = '000';

const LAST_MINUTE_PART = i32(memory.data(32));

/** Returns the number that the digits make if the bytes have the given form, and otherwise -1. */
// @inline
function readDigits(start: i32, form: string): i32 {
  let value = 0;
  for (let index = 0; index < form.length; index++) {
    const byte = byteAt(start + index);
    const expected = form.charCodeAt(index);
    if (expected === ZERO && isDigit(byte)) value = value * 10 + byte - ZERO;
    else if (byte !== expected) return -1;
  }
  return value;
}

/** Returns the HTTP status, or -1 unless it is a number of three digits. */
export function readCode(): i32 {
  return getLength(Slot.Code) === CODE.length ? readDigits(getStart(Slot.Code), CODE) : -1;
}

/** Returns the time's microseconds since its minute began, or -1 if it has another form than an API server's. */
export function readSeconds(slot: Slot): i32 {
  if (getLength(slot) !== MINUTE_PART.length + SECONDS_PART.length) return -1;
  const microseconds = readDigits(getStart(slot) + MINUTE_PART.length, SECONDS_PART);
  return microseconds < MICROSECONDS_PER_MINUTE ? microseconds : -1;
}

export function rememberMinute(slot: Slot): void {
  memory.copy(LAST_MINUTE_PART, getStart(slot), MINUTE_PART.length);
}

/** Like `readSeconds`, but also -1 if the time is not in the minute that was remembered last. */
export function readSecondsInLastMinute(slot: Slot): i32 {
  return areEqual(getStart(slot), LAST_MINUTE_PART, MINUTE_PART.length) ? readSeconds(slot) : -1;
}

function hasText(slot: Slot): bool {
  return getTextLength(slot) > 0 && byteAt(getStart(slot)) === QUOTE;
}

function isRead(): bool {
  return isText(Slot.Verb, 'get') || isText(Slot.Verb, 'list') || isText(Slot.Verb, 'watch');
}

function isCompletedWrite(): bool {
  const isChange = isText(Slot.Verb, 'update') || isText(Slot.Verb, 'patch') || isText(Slot.Verb, 'create');
  return (isChange || isText(Slot.Verb, 'delete')) && isText(Slot.Stage, 'ResponseComplete');
}

/** Whether the write has the fields that a row needs, and a row can take its texts as they are. */
function hasPlainFields(): bool {
  if (!hasText(Slot.RequestUri) || !hasText(Slot.Username) || !hasText(Slot.Resource)) return false;
  if (isFilled(Slot.ImpersonatedUser) || isFilled(Slot.RequestDryRun) || readCode() < 0) return false;
  return (
    isPlainText(Slot.AuditId) &&
    isPlainText(Slot.Username) &&
    isPlainText(Slot.UserAgent) &&
    isPlainText(Slot.Resource) &&
    isPlainText(Slot.Namespace) &&
    isPlainText(Slot.Name) &&
    isPlainText(Slot.ApiGroup) &&
    isPlainText(Slot.ResourceVersion) &&
    isPlainText(Slot.Subresource)
  );
}

export function classify(): Scanned {
  if (isFilled(Slot.Kind) && !isText(Slot.Kind, 'Event'))
    return isText(Slot.Kind, 'EventList') && isText(Slot.ApiVersion, 'audit.k8s.io/v1') ? Scanned.List : Scanned.Other;
  if (!hasText(Slot.AuditId)) return Scanned.Other;
  if (isRead() || (isText(Slot.Stage, 'RequestReceived') && hasText(Slot.Verb))) return Scanned.CountedEvent;
  return isCompletedWrite() && hasPlainFields() ? Scanned.PlainWrite : Scanned.ParsedEvent;
}
