// Decides whether two states held at the same time, also where one has no time or has not ended.
import { MINUTE, spansOverlap, type Span } from '../lib/time';

/** The objects of one listing are seen at slightly different times, but not further apart than this. */
export const MAX_LISTING_SPREAD = 10 * MINUTE;

export interface Period {
  /** Null if its source has no clock. */
  from: number | null;
  to: number | null;
  isOngoing: boolean;
}

/** All that is ongoing holds at the end of the data. Of a state that ended and has no time, any time is possible. */
function toSpan({ from, to, isOngoing }: Period): Span {
  return isOngoing ? { from: from ?? Infinity, to: Infinity } : { from: from ?? 0, to: to ?? Infinity };
}

export const areSimultaneous = (a: Period, b: Period): boolean => spansOverlap(toSpan(a), toSpan(b));
