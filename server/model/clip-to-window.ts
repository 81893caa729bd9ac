// Cuts a model down to what was known in one window of time.
import { mapValues, pick } from 'es-toolkit';
import { isFromObject, type SnapshotFact, type StatusFact, type UpdateHistoryEntry } from '../../shared/domain/facts';
import {
  clipEpisode,
  type Captured,
  type ClusterModel,
  type ConditionInterval,
  type Operator,
  type Subject,
  type VersionInterval,
} from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { splitSavesAt } from '../../shared/domain/repeated-saves';
import { clipSpans, spanContains, spansOverlap, type Span } from '../../shared/lib/time';
import { mergeDetails, sortByTime } from './build-subject';

/** An interval has its last reason and message. One that outlasts the window gets those that it had at `end`. */
function rewindMessage(interval: ConditionInterval, type: string, facts: StatusFact[], end: number): ConditionInterval {
  const { from, to, status } = interval;
  if (from === null || to === null || from > end || to <= end) return interval;
  const observed = facts
    .filter(({ at }) => at !== null && at >= from && at <= to)
    .flatMap(({ at, conditions }) => conditions.map((condition) => ({ at: at ?? 0, condition })))
    .filter(({ condition }) => condition.type === type && condition.status === status);
  if (!observed[0]) return interval;
  // If the status was first observed after the window, that first observation is the best there is.
  const cutoff = Math.max(end, observed[0].at);
  // A source such as a metric has no message, and must not erase that of another source.
  const findText = (key: 'reason' | 'message'): string =>
    observed.findLast(({ at, condition }) => at <= cutoff && condition[key])?.condition[key] ?? '';
  return { ...interval, reason: findText('reason'), message: findText('message') };
}

/** Intervals end with the window, but keep their true start, since their duration so far was known at that time. */
function clipIntervals<I extends ConditionInterval | VersionInterval>(intervals: I[], window: Span, keepLast: boolean) {
  const begun = intervals.filter(({ from }) => from === null || from <= window.to);
  return begun
    .filter(({ to }, index) => to === null || to >= window.from || (keepLast && index === begun.length - 1))
    .map((interval) => (interval.to !== null && interval.to > window.to ? { ...interval, to: window.to } : interval));
}

const clipDeletion = (deletedAt: number | undefined, window: Span): number | undefined =>
  deletedAt !== undefined && deletedAt <= window.to ? deletedAt : undefined;

const existsIn = (window: Span, { deletedAt = Infinity }: { deletedAt?: number } = {}): boolean =>
  deletedAt >= window.from;

/** With `keepLast`, a status from before the window stays as the latest one known, though it may not have lasted. */
function clipSubject<S extends Subject>(subject: S, window: Span, keepLast: boolean): S {
  const dropEarlierChange = (interval: ConditionInterval): ConditionInterval =>
    interval.from !== null && interval.from < window.from ? { ...interval, changed: false, unseen: 0 } : interval;
  const observations = sortByTime(splitSavesAt(subject.observations, window.to));
  const conditions = subject.conditions.map(({ type, intervals }) => {
    const rewound = intervals.map((interval) => rewindMessage(interval, type, observations, window.to));
    return { type, intervals: clipIntervals(rewound, window, keepLast).map(dropEarlierChange) };
  });
  // A condition that is first seen after the window stays, with no intervals, so that it does not count as missing.
  const hasIntervals = conditions.some(({ intervals }) => intervals.length > 0);
  const observedByThen = observations.filter(({ at }) => (at ?? 0) <= window.to);
  const outlastsWindow = observedByThen.length < observations.length;
  return {
    ...subject,
    conditions: hasIntervals ? conditions : [],
    details: outlastsWindow ? { ...subject.details, ...mergeDetails(observedByThen) } : subject.details,
    watched: clipSpans(subject.watched, window),
    deletedAt: clipDeletion(subject.deletedAt, window),
    hasEstimatedEnd: subject.hasEstimatedEnd && !outlastsWindow,
  };
}

/** A version that was next seen only after the window ends where it was last seen. */
function clipUnseen(interval: VersionInterval, window: Span): VersionInterval {
  if (!interval.unseen) return interval;
  const cut = interval.unseen.find(({ from, to }) => from <= window.to && to > window.to);
  return { ...interval, to: cut?.from ?? interval.to, unseen: interval.unseen.filter(({ to }) => to <= window.to) };
}

const clipOperator = <O extends Operator>(operator: O, window: Span): O => ({
  ...clipSubject(operator, window, operator.hasFullStatus),
  versions: clipIntervals(operator.versions, window, operator.hasFullStatus).map((interval) =>
    clipUnseen(interval, window),
  ),
});

/** Nodes and pods come and go, so unlike an operator, one that was not seen in the window is left out. */
function clipSubjects(subjects: ClusterModel['subjects'], window: Span): ClusterModel['subjects'] {
  const clipped = [...subjects.values()].map((subject) => clipSubject(subject, window, false));
  return new Map(clipped.filter(({ conditions }) => conditions.length > 0).map((subject) => [subject.object, subject]));
}

/** An update that completed after `end` was still in progress then, and those after it had not begun, dated or not. */
function clipHistory(history: readonly UpdateHistoryEntry[], end: number): UpdateHistoryEntry[] {
  const oldestUnfinished = history.findLastIndex(({ from, to }) => (to ?? from ?? 0) > end);
  return history
    .filter(({ from }, index) => (from === null ? index >= oldestUnfinished : from <= end))
    .map((update) => (update.to !== null && update.to > end ? { ...update, completed: false, to: null } : update));
}

/** Keeps an object's snapshots up to `end`. If all are later, a ClusterServiceVersion still shows earlier phases. */
function clipSnapshots(snapshots: readonly Captured<SnapshotFact>[], window: Span): Captured<SnapshotFact>[] {
  const end = window.to;
  const clipTimes = (snapshot: Captured<SnapshotFact>): Captured<SnapshotFact> => {
    const saved = snapshot.saved && { ...snapshot.saved, to: Math.min(snapshot.saved.to, end) };
    const watchedUntil = snapshot.watchedUntil && Math.min(snapshot.watchedUntil, end);
    return { ...snapshot, saved, watchedUntil, deletedAt: clipDeletion(snapshot.deletedAt, window) };
  };
  const earlier = splitSavesAt(snapshots, end).filter(({ at, latest }) => (at ?? latest ?? 0) <= end);
  const kept = existsIn(window, earlier.at(-1)) ? earlier.map(clipTimes) : [];
  const firstObject = snapshots.find(isFromObject);
  if (!firstObject || earlier.some(isFromObject)) return kept;
  const { phases = [], ...first } = clipTimes(firstObject);
  const source = pick(first, ['kind', 'id', 'capture', 'object', 'via', 'order', 'path', 'line', 'saved']);
  const pastPhases = phases.filter(({ at }) => at !== null && at <= end);
  const latest = pastPhases.at(-1)?.at ?? null;
  return latest === null ? kept : [...kept, { ...source, at: null, latest, phases: pastPhases }];
}

/** An object that was saved before the window no longer counts if the window has newer ones of its resource. */
function dropOutdatedObjects(snapshots: ClusterModel['snapshots'], window: Span): ClusterModel['snapshots'] {
  const isOld = (own: Captured<SnapshotFact>[]): boolean => (own.at(-1)?.saved?.to ?? Infinity) < window.from;
  const entries = [...snapshots].filter(([, own]) => own.length > 0);
  const currentResources = new Set(
    entries.filter(([, own]) => !isOld(own)).map(([key]) => parseObjectKey(key).resource),
  );
  return new Map(entries.filter(([key, own]) => !isOld(own) || !currentResources.has(parseObjectKey(key).resource)));
}

/** Data that has no time belongs to every window. */
export function clipModelToWindow(model: ClusterModel, window: Span): ClusterModel {
  // A previous log has the time of its capture, which may lie beyond the range.
  const excerpts = model.excerpts.filter(({ previousLog, at }) => !previousLog || (at ?? 0) <= window.to);
  if (!model.range || (window.from <= model.range.from && window.to >= model.range.to)) return { ...model, excerpts };
  const range = clipSpans([model.range], window)[0] ?? null;
  const snapshots = range ? [...model.snapshots].map(([key, all]) => [key, clipSnapshots(all, window)] as const) : [];
  const history = clipHistory(model.clusterVersion?.history ?? [], window.to);
  return {
    ...model,
    range,
    operators: range
      ? model.operators
          .filter((operator) => existsIn(window, operator))
          .map((operator) => clipOperator(operator, window))
      : [],
    clusterVersion: model.clusterVersion && range && { ...clipOperator(model.clusterVersion, window), history },
    quotes: model.quotes.filter(({ from, to }) => from === null || to === null || spansOverlap({ from, to }, window)),
    installFailure: spanContains(window, model.installFailure?.at ?? window.to) ? model.installFailure : null,
    subjects: clipSubjects(model.subjects, window),
    snapshots: dropOutdatedObjects(new Map(snapshots), window),
    notes: model.notes.filter(({ at }) => at === null || spanContains(window, at)),
    context: model.context
      .filter((event) => spansOverlap(event, window))
      .map((event) => ({ ...event, to: Math.min(event.to, window.to) })),
    excerpts,
    coverage: mapValues(model.coverage, (spans) => clipSpans(spans, window)),
    writeCoverage: mapValues(model.writeCoverage, (spans) => clipSpans(spans, window)),
    unnamedOperatorCoverage: clipSpans(model.unnamedOperatorCoverage, window),
    episodes: model.episodes.map((episode) => clipEpisode(episode, window)).filter(({ times }) => times.length > 0),
  };
}
