// Builds one condition's intervals from all sources, and works out how long each status is known to have held.
import { partition } from 'es-toolkit';
import { isFromObject, type SourceKind, type StatusFact } from '../../shared/domain/facts';
import type { Captured, ConditionInterval } from '../../shared/domain/model';
import { groupBy } from '../../shared/lib/lists';
import { HOUR, SECOND } from '../../shared/lib/time';
import type { StatusCoverage } from './coverage';
import { reconcileLoggedDiffs } from './logged-diffs';
import { mergeSources } from './merge-sources';
import { estimateTime, isUndatedObject, sortByFact, type Observation } from './observations';
import { buildSourceIntervals, type SourceInterval } from './source-intervals';

/** Between two captures, a status is taken to have lasted until the next only if no more than this went unobserved. */
const MAX_UNOBSERVED_GAP = HOUR;

/** The most trusted source comes first. Here `object` includes the objects in audit logs and watches. */
const SOURCES_BY_TRUST: SourceKind[] = ['object', 'monitor', 'log', 'event', 'span', 'metric', 'text'];

/** A status that `fact` showed at `lastSeen` is known to have held for as long as the fact's source kept recording. */
export function findKnownEnd(lastSeen: number, fact: Captured<StatusFact>, coverage: StatusCoverage): number {
  const findRecordingEnd = (): number | undefined => {
    if (fact.via === 'metric' || fact.via === 'object') return fact.saved?.to;
    let spans = coverage.conditions;
    if (fact.via === 'audit') spans = coverage.writes;
    if (fact.via === 'watch') spans = coverage.watch;
    return spans.find(({ from, to }) => from <= lastSeen + SECOND && to >= lastSeen)?.to;
  };
  return Math.min(Math.max(lastSeen, findRecordingEnd() ?? 0), fact.deletedAt ?? Infinity);
}

function mergeAllSources(observations: readonly Observation[]): SourceInterval[] {
  const bySource = groupBy(observations, ({ fact }) => (isFromObject(fact) ? 'object' : fact.via));
  const sources = SOURCES_BY_TRUST.map((via) => buildSourceIntervals(bySource.get(via) ?? []));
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

/** Between saved objects, the next status says when this one ended. Other sources may have stopped recording. */
function findEnd(interval: SourceInterval, next: SourceInterval | undefined, coverage: StatusCoverage): number {
  const { lastFact, lastSeen, status, endObserved } = interval;
  const knownEnd = findKnownEnd(lastSeen, lastFact, coverage);
  if (!next) return knownEnd;
  const isNear =
    !lastFact.saved || lastFact.capture === next.lastFact.capture || next.start - knownEnd <= MAX_UNOBSERVED_GAP;
  const lastsUntilNext = endObserved || (isUndatedObject(lastFact) && next.status !== status && isNear);
  return Math.min(lastsUntilNext ? (lastFact.deletedAt ?? Infinity) : knownEnd, next.start);
}

function buildDatedIntervals(observations: readonly Observation[], coverage: StatusCoverage): ConditionInterval[] {
  return mergeAllSources(observations).map((interval, index, intervals) => {
    const { status, reason, message, start: from, precision, path, line, auditId } = interval;
    const previous = intervals[index - 1];
    const to = Math.max(from, findEnd(interval, intervals[index + 1], coverage));
    const differsFromPrevious = previous !== undefined && previous.status !== status;
    const changed = interval.startReported || (differsFromPrevious && !interval.inferred);
    const unseen = interval.unseen + countMissedChanges(previous, interval);
    const followsAtOnce = previous !== undefined && findEnd(previous, interval, coverage) >= from;
    const startUnknown = interval.startUnknown && !followsAtOnce ? true : undefined;
    return {
      status,
      reason,
      message,
      from,
      to,
      age: null,
      precision,
      changed,
      startUnknown,
      unseen,
      path,
      line,
      auditId,
    };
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
      if (message && message !== previous.message) Object.assign(previous, { message, path, line });
      continue;
    }
    // A status that began 9 minutes ago and was replaced 7 minutes ago lasted 2 minutes.
    if (previous && previousAgo !== undefined && ago !== undefined) previous.age = previousAgo - ago;
    previousAgo = ago;
    const changed = Boolean(previous ?? change);
    const timing = { from: null, to: null, age, precision, changed, startUnknown: age === null || undefined };
    intervals.push({ status, reason, message, ...timing, unseen: 0, path, line });
  }
  return intervals;
}

/** Returns the intervals oldest first, so the last one has the latest status. */
export function buildTimeline(observations: readonly Observation[], coverage: StatusCoverage): ConditionInterval[] {
  const [withTime, withoutTime] = partition(
    reconcileLoggedDiffs(observations),
    ({ fact }) => estimateTime(fact) !== null,
  );
  if (withTime.length === 0) return buildUndatedIntervals(withoutTime);
  const dated = buildDatedIntervals(withTime, coverage);
  const { status, to } = dated.at(-1) ?? {};
  // A paste that was added after the dated data follows it. Otherwise an object is trusted to be the latest.
  const hasObject = withTime.some(({ fact }) => isFromObject(fact));
  const [newer, older] = partition(withoutTime, ({ fact }) =>
    fact.assumedAt === undefined ? !hasObject : fact.assumedAt >= (to ?? 0),
  );
  const buildIfDifferent = (undated: Observation[]): ConditionInterval[] => {
    const intervals = buildUndatedIntervals(undated);
    return intervals.length === 1 && intervals[0]?.status === status ? [] : intervals;
  };
  const isAssumed = newer.some(({ fact }) => fact.assumedAt !== undefined);
  const after = buildIfDifferent(newer).map((interval) =>
    isAssumed ? { ...interval, assumed: true as const } : interval,
  );
  // The order of these lists is not known for certain, so no transition is counted between them.
  return [...buildIfDifferent(older), ...dated, ...after];
}
