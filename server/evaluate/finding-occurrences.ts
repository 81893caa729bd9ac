// When a finding held, and for how long. Its own `from` and `to` enclose all of its occurrences.
import { compact } from 'es-toolkit';
import { conditionIntervals, findSubject, type ClusterModel, type ConditionInterval } from '../../shared/domain/model';
import type { Finding } from '../../shared/domain/report';
import { parseRange } from '../../shared/domain/report-helpers';
import { findSubjectKind, isFaulty } from '../../shared/domain/subject-kinds';
import { MINUTE, clipSpans, totalDuration, type Span } from '../../shared/lib/time';

export const toSpans = (intervals: readonly { from: number | null; to: number | null }[]): Span[] =>
  intervals.flatMap(({ from, to }) => (from === null || to === null ? [] : { from, to }));

export const toInstant = (at: number): Span => ({ from: at, to: at });

function listFaultyIntervals(model: ClusterModel, { object, condition }: Finding): ConditionInterval[] {
  if (!condition) return [];
  const fault = findSubjectKind(object)?.faults.find(({ type }) => type === condition.type);
  const intervals = conditionIntervals(findSubject(model, object) ?? null, condition.type);
  return intervals.filter((own) => own.status === condition.status || (fault && isFaulty(fault, own)));
}

/** The outages, transitions or repeated writes themselves. */
export function listOccurrences(model: ClusterModel, finding: Finding): Span[] {
  const { kind, object, condition, conditions } = finding;
  if (condition) return toSpans(listFaultyIntervals(model, finding));
  if (conditions) {
    const transitions = conditions
      .flatMap((type) => conditionIntervals(findSubject(model, object) ?? null, type))
      .filter(({ changed }) => changed);
    return compact(transitions.map(({ from }) => from)).map(toInstant);
  }
  const episodes = model.episodes.filter((episode) => episode.ruleKind === kind && episode.object === object);
  return episodes.flatMap(({ times }) => times).map(toInstant);
}

/** The time in a bad state in all, or else from its first occurrence to its last. Undefined if the times are too coarse. */
export function measureDuration(model: ClusterModel, finding: Finding): number | undefined {
  const span = parseRange(finding);
  if (!span) return undefined;
  const intervals = listFaultyIntervals(model, finding).filter((own) => clipSpans(toSpans([own]), span).length > 0);
  const duration = totalDuration(intervals.length > 0 ? clipSpans(toSpans(intervals), span) : [span]);
  const isTooCoarse = intervals.some(({ precision }) => precision > Math.max(duration, MINUTE));
  return duration > 0 && !isTooCoarse ? duration : undefined;
}
