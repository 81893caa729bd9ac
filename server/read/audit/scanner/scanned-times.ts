// Reads an event's times. Most share their minute with the time before, and then only their seconds are read.
import { MINUTE, parseTime } from '../../../../shared/lib/time';
import type { Slot } from './layout';
import { has, parseValue, wasm } from './scanner';

let lastMinute = 0;

/** Returns what `parseTime` would. */
export function readTime(slot: Slot): number | null {
  const sinceLastMinute = wasm.readSecondsInLastMinute(slot);
  if (sinceLastMinute >= 0) return lastMinute + sinceLastMinute;
  const at = has(slot) ? parseTime(parseValue(slot)) : null;
  const sinceOwnMinute = wasm.readSeconds(slot);
  // `parseTime` refuses a part of the first and of the last minute of its range.
  if (at !== null && sinceOwnMinute >= 0 && at >= MINUTE && Number.isSafeInteger(at + MINUTE)) {
    wasm.rememberMinute(slot);
    lastMinute = at - sinceOwnMinute;
  }
  return at;
}
