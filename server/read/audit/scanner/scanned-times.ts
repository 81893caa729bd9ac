// Reads an event's times. Most share their minute with the time before, and then only their seconds are read.
import { MINUTE, parseTime } from '../../../../shared/lib/time';
import type { Slot } from './layout';
import { getEnd, getStart, memory, parseValue } from './scanner';

/** An API server writes a time as these two parts, and the second has microseconds. */
const MINUTE_PART = '"2025-03-04T10:00:';
const SECONDS_PART = '00.000000Z"';
const ZERO = '0'.charCodeAt(0);

const lastMinutePart = new Uint8Array(MINUTE_PART.length);
let lastMinute = 0;

/** Returns the microseconds since the start of the minute, or null if the time has another form. */
function readSeconds(start: number): number | null {
  let microseconds = 0;
  for (let index = 0; index < SECONDS_PART.length; index++) {
    const [byte, expected] = [memory[start + index] ?? 0, SECONDS_PART.charCodeAt(index)];
    if (expected === ZERO && byte >= ZERO && byte <= ZERO + 9) microseconds = microseconds * 10 + byte - ZERO;
    else if (byte !== expected) return null;
  }
  return microseconds < MINUTE ? microseconds : null;
}

function isInLastMinute(start: number): boolean {
  for (let index = 0; index < MINUTE_PART.length; index++)
    if (memory[start + index] !== lastMinutePart[index]) return false;
  return true;
}

/** Returns what `parseTime` would. */
export function readTime(slot: Slot): number | null {
  const start = getStart(slot);
  if (start === 0) return null;
  const hasUsualLength = getEnd(slot) - start === MINUTE_PART.length + SECONDS_PART.length;
  const seconds = hasUsualLength ? readSeconds(start + MINUTE_PART.length) : null;
  if (seconds !== null && isInLastMinute(start)) return lastMinute + seconds;
  const at = parseTime(parseValue(slot));
  // `parseTime` refuses a part of the first and of the last minute of its range.
  if (at !== null && seconds !== null && at >= MINUTE && Number.isSafeInteger(at + MINUTE)) {
    memory.copy(lastMinutePart, 0, start, start + MINUTE_PART.length);
    lastMinute = at - seconds;
  }
  return at;
}
