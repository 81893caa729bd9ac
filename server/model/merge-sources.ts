// Merges two sources' intervals of one condition, so that a change that both show is counted once.
import { isFromObject } from '../../shared/domain/facts';
import { SECOND } from '../../shared/lib/time';
import type { SourceInterval } from './source-intervals';

/** How far apart two sources may date one change. Each may be off by the coarser precision, or by a second. */
const getTolerance = (a: SourceInterval, b: SourceInterval): number => 2 * Math.max(a.precision, b.precision, SECOND);

const isSameChange = (a: SourceInterval, b: SourceInterval | undefined): boolean =>
  a.status === b?.status && Math.abs(a.start - b.start) <= getTolerance(a, b);

/** Whether the object itself shows that the status was not the one that the other source reports. */
function contradicts(trusted: SourceInterval, other: SourceInterval): boolean {
  if (!isFromObject(trusted.lastFact) || other.status === trusted.status) return false;
  return other.start <= trusted.start || other.start < trusted.lastSeen - getTolerance(trusted, other);
}

/** Makes one interval of two that have the same status. The start comes from the source that dates it better. */
function combineIntervals(trusted: SourceInterval, other: SourceInterval): SourceInterval {
  const betterDated = trusted.inferred || (other.precision < trusted.precision && !other.inferred) ? other : trusted;
  return {
    ...trusted,
    start: betterDated.start,
    precision: betterDated.precision,
    startUnknown: trusted.startUnknown && other.startUnknown,
    reason: trusted.reason || other.reason,
    message: trusted.message || other.message,
    lastSeen: Math.max(trusted.lastSeen, other.lastSeen),
    lastFact: other.lastSeen > trusted.lastSeen && !isFromObject(trusted.lastFact) ? other.lastFact : trusted.lastFact,
    startReported: trusted.startReported || other.startReported,
    endObserved: trusted.endObserved || other.endObserved,
    inferred: trusted.inferred && other.inferred,
    unseen: Math.max(trusted.unseen, other.unseen),
  };
}

/** Neighbours with one status are one interval, unless each has its own `lastTransitionTime` or a metric has a gap. */
function canJoin(previous: SourceInterval, next: SourceInterval): boolean {
  const changedBack = previous.since !== undefined && next.since !== undefined;
  const missesSamples = next.lastFact.via === 'metric' && !previous.endObserved && next.start > previous.lastSeen;
  return previous.status === next.status && !changedBack && !missesSamples;
}

function joinNeighbours(intervals: readonly SourceInterval[]): SourceInterval[] {
  const joined: SourceInterval[] = [];
  for (const next of intervals) {
    const previous = joined.at(-1);
    if (previous && canJoin(previous, next)) {
      const { start, precision, startUnknown, since = next.since } = previous;
      const combined = {
        ...combineIntervals(previous, next),
        start,
        precision,
        startUnknown,
        since,
        endObserved: next.endObserved,
      };
      joined[joined.length - 1] = isFromObject(next.lastFact) ? { ...combined, lastFact: next.lastFact } : combined;
    } else joined.push(next);
  }
  return joined;
}

/** Merges from the newest interval backwards, keeping the order of each source. It consumes both lists. */
export function mergeSources(trustedIntervals: SourceInterval[], otherIntervals: SourceInterval[]): SourceInterval[] {
  const newestFirst: SourceInterval[] = [];
  while (true) {
    const trusted = trustedIntervals.at(-1);
    const other = otherIntervals.at(-1);
    if (!trusted || !other) break;
    const tolerance = getTolerance(trusted, other);
    const contradicted = contradicts(trusted, other);
    // Where the times are too close to tell, `other` is the newer one if its predecessor matches `trusted`.
    const followsMatch = other.start >= trusted.start - tolerance && isSameChange(trusted, otherIntervals.at(-2));
    if (isSameChange(trusted, other)) {
      newestFirst.push(combineIntervals(trusted, other));
      trustedIntervals.pop();
      otherIntervals.pop();
    } else if (other.start > trusted.start + tolerance || (followsMatch && !contradicted)) {
      if (!contradicted) newestFirst.push(other);
      otherIntervals.pop();
    } else {
      newestFirst.push(trusted);
      trustedIntervals.pop();
    }
  }
  return joinNeighbours([...trustedIntervals, ...otherIntervals, ...newestFirst.toReversed()]);
}
