// Builds one condition's intervals from all sources, and works out how long each status is known to have held.
import { partition } from 'es-toolkit';
import type { SourceKind, StatusFact } from '../../shared/domain/facts';
import type { ClusterModel, ConditionInterval } from '../../shared/domain/model';
import { groupBy } from '../../shared/lib/lists';
import { SECOND } from '../../shared/lib/time';
import { mergeSources } from './merge-sources';
import { estimateTime, isFromObject, isUndatedObject, sortByFact, type Observation } from './observations';
import { buildSourceIntervals, type SourceInterval } from './source-intervals';

/** When the data was collected. */
export interface CollectionTimes extends Pick<ClusterModel, 'coverage' | 'savedAt'> {
  /** When the first must-gather began. Its objects were saved no earlier. */
  captureStart: number | null;
}

/** The most trusted source comes first. Here `object` includes the objects in audit logs and watches. */
const SOURCES_BY_TRUST: SourceKind[] = ['object', 'monitor', 'log', 'event', 'span', 'metric', 'text'];

/** A status that `fact` showed at `lastSeen` is known to have held for as long as the fact's source kept recording. */
export function findKnownEnd(lastSeen: number, fact: StatusFact, isLatest: boolean, times: CollectionTimes): number {
  if (isLatest && isUndatedObject(fact)) return Math.max(lastSeen, times.savedAt ?? 0);
  if (fact.via === 'metric' || fact.via === 'object') return lastSeen;
  let spans = times.coverage.conditions;
  if (fact.via === 'audit') spans = times.coverage.writes;
  if (fact.via === 'watch') spans = times.coverage.watch;
  return spans.find(({ from, to }) => from <= lastSeen + SECOND && to >= lastSeen)?.to ?? lastSeen;
}

function mergeAllSources(observations: readonly Observation[], { captureStart }: CollectionTimes): SourceInterval[] {
  const bySource = groupBy(observations, ({ fact }) => (isFromObject(fact) ? 'object' : fact.via));
  const sources = SOURCES_BY_TRUST.map((via) => buildSourceIntervals(bySource.get(via) ?? []));
  // An object in a must-gather proves its status up to the capture, whatever an earlier event says.
  const newest = sources[0]?.at(-1);
  if (newest && isUndatedObject(newest.lastFact)) newest.lastSeen = Math.max(newest.lastSeen, captureStart ?? 0);
  const intervals = sources.filter((source) => source.length > 0).reduce(mergeSources);
  // A coarser source may have dated a change later than one that is known to follow it.
  let nextStart = Infinity;
  for (const interval of intervals.toReversed()) {
    interval.start = Math.min(interval.start, nextStart);
    nextStart = interval.start;
  }
  return intervals;
}

/** Counts the changes that must have happened between two intervals, although no source shows them. */
function countMissedChanges(previous: SourceInterval | undefined, interval: SourceInterval): number {
  // The same status with a new `lastTransitionTime` has changed and changed back.
  if (previous?.status === interval.status && interval.since !== undefined) return 2;
  return previous && interval.inferred ? 1 : 0;
}

function buildDatedIntervals(observations: readonly Observation[], times: CollectionTimes): ConditionInterval[] {
  return mergeAllSources(observations, times).map((interval, index, intervals) => {
    const { status, reason, message, start: from, precision, lastFact, path, line, auditId } = interval;
    const previous = intervals[index - 1];
    const next = intervals[index + 1];
    // Between saved objects, the next status says when this one ended. Other sources may have stopped recording.
    const lastsUntilNext = interval.endObserved || (isUndatedObject(lastFact) && next?.status !== status);
    const knownEnd = next && lastsUntilNext ? next.start : findKnownEnd(interval.lastSeen, lastFact, !next, times);
    const to = Math.max(from, Math.min(knownEnd, next?.start ?? Infinity));
    const differsFromPrevious = previous !== undefined && previous.status !== status;
    const changed = interval.startReported || (differsFromPrevious && !interval.inferred);
    const unseen = interval.unseen + countMissedChanges(previous, interval);
    return { status, reason, message, from, to, age: null, precision, changed, unseen, path, line, auditId };
  });
}

/** Builds intervals from sources with no clock, such as pasted tables, which give only an order and perhaps ages. */
function buildUndatedIntervals(observations: readonly Observation[]): ConditionInterval[] {
  const intervals: ConditionInterval[] = [];
  let previousAgo: number | undefined;
  for (const { fact, condition } of sortByFact(observations, (observation) => observation.fact)) {
    const { ago, precision, path, line } = fact;
    const { status, reason, message, change, age = ago ?? null } = condition;
    const previous = intervals.at(-1);
    if (previous?.status === status) {
      if (age !== null && ago === undefined) previous.age = Math.max(previous.age ?? 0, age);
      previous.message = message || previous.message;
      continue;
    }
    // A status that began 9 minutes ago and was replaced 7 minutes ago lasted 2 minutes.
    if (previous && previousAgo !== undefined && ago !== undefined) previous.age = previousAgo - ago;
    previousAgo = ago;
    const changed = Boolean(previous ?? change);
    intervals.push({ status, reason, message, from: null, to: null, age, precision, changed, unseen: 0, path, line });
  }
  return intervals;
}

/** Returns the intervals oldest first, so the last one has the latest status. */
export function buildTimeline(observations: readonly Observation[], times: CollectionTimes): ConditionInterval[] {
  const [withTime, withoutTime] = partition(observations, ({ fact }) => estimateTime(fact) !== null);
  const dated = withTime.length > 0 ? buildDatedIntervals(withTime, times) : [];
  const undated = buildUndatedIntervals(withoutTime);
  if (undated.length === 1 && undated[0]?.status === dated.at(-1)?.status) return dated;
  // The two lists cannot be ordered, so no transition is counted between them. An object is trusted to be the latest.
  return withTime.some(({ fact }) => isFromObject(fact)) ? [...undated, ...dated] : [...dated, ...undated];
}
