// The rows of `oc get events` have ages in place of times. Ages still show how far apart two events were.
import { partition, sortBy } from 'es-toolkit';
import { findBursts, type Timed } from './bursts';

/** `ago` is how long before its table was printed it happened. It is set only where there is no time. */
export type TimedOrAged = Timed & { ago?: number };

/** An event's count comes from the input, so it is bounded before each repeat becomes an item in a list. */
const MAX_EVENT_REPEATS = 10_000;

/** A merged event gives only its count, its last time and how long it went on. Even gaps are the least like a burst. */
export function spreadOver({ at, ago }: TimedOrAged, count: number, duration = 0): TimedOrAged[] {
  const length = Math.min(count, MAX_EVENT_REPEATS);
  return Array.from({ length }, (_, index) => {
    const earlierBy = Math.round((duration * index) / Math.max(1, length - 1));
    return at === null ? { at, ago: (ago ?? 0) + earlierBy } : { at: at - earlierBy };
  });
}

/** Like `findBursts`. Events without times are searched only if the others have no burst, and by their ages if any. */
export function findTimedOrAgedBursts<T extends TimedOrAged>(events: readonly T[], minCount: number, duration: number) {
  const [dated, undated] = partition(events, ({ at }) => at !== null);
  const bursts = findBursts(dated, minCount, duration);
  if (bursts.length > 0) return bursts;
  const byAge = undated.map((event) => ({ event, at: -(event.ago ?? 0) }));
  return findBursts(sortBy(byAge, ['at']), minCount, duration).map(({ event }) => event);
}
