// Finds events that come in quick succession, and says how long other data must watch to rule such a pattern out.
import type { Finding } from '../../../shared/domain/report';
import { SECOND } from '../../../shared/lib/time';

/** Anything that happened at a time. The time is null where the source gave none. */
export interface Timed {
  at: number | null;
}

/** Oldest first, with the undated before all others. */
export const sortByTime = <T extends Timed>(events: readonly T[]): T[] =>
  events.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));

/** The events that are among `minCount` or more within `duration`. The events are sorted oldest first. */
export function findBursts<T extends Timed>(events: readonly T[], minCount: number, duration: number): T[] {
  const inBursts: T[] = [];
  let takenUntil = 0;
  for (let start = 0, end = minCount; end <= events.length; start++, end++) {
    if ((events[end - 1]?.at ?? 0) - (events[start]?.at ?? 0) > duration) continue;
    for (let index = Math.max(start, takenUntil); index < end; index++) inBursts.push(events[index] as T);
    takenUntil = end;
  }
  return inBursts;
}

/** However fast a fault repeats, less data than this never shows that it is gone. */
export const MIN_WATCHED_SECONDS = 60;

/** A finding's `needs`: other data shows that the fault is gone only if it covers `duration` of this signal. */
export const needsCoverage = (signal: 'writes' | 'conditions', duration: number): Finding['needs'] => ({
  signal,
  seconds: Math.max(MIN_WATCHED_SECONDS, Math.round(duration / SECOND)),
});
