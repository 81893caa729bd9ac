// Chooses the subjects and the time that a cluster's charts open on. Its health strip covers the same time.
import { compact } from 'es-toolkit';
import {
  CORE_CONDITIONS,
  conditionIntervals,
  type ClusterModel,
  type ConditionInterval,
  type Subject,
} from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { NODES, POOLS, findSubjectKind, isFaulty } from '../../../shared/domain/subject-kinds';
import { DAY, HOUR, SECOND, enclosingSpan, mergeSpans, parseTime, type Span } from '../../../shared/lib/time';
import type { Judgement } from './judgement';

/** With nothing to go by, the charts open on this much time before the end of the data. */
const DEFAULT_FOCUS = HOUR;
/** Without any watched time or transition, only what began this recently is brought into view. */
const RECENT = DAY;
/** After a longer pause between captures, showing both would leave too little room to read either. */
const MAX_PAUSE = 30 * DAY;
/** The axis starts a twentieth of its length before the first transition, so that this is not at the very edge. */
const MARGIN_DIVISOR = 20;

/** A cluster has hundreds of pods and workloads, so only those that the report finds unhealthy are charted. */
export function listChartedSubjects({ model, report }: Judgement): Subject[] {
  const mentioned = [
    ...report.findings.filter(({ condition }) => condition),
    ...report.incidents.flatMap(({ members }) => members),
  ];
  const objects = new Set(mentioned.map(({ object }) => object));
  return [...model.subjects.values()].filter(
    ({ object }) => objects.has(object) || [NODES, POOLS].includes(parseObjectKey(object).resource),
  );
}

/** The faults whose start is known. The time at which one was first seen says nothing about where to look. */
const listDatedFaults = (subject: Subject): ConditionInterval[] =>
  (findSubjectKind(subject.object)?.faults ?? []).flatMap((fault) =>
    conditionIntervals(subject, fault.type).filter((interval) => isFaulty(fault, interval) && !interval.startUnknown),
  );

/** The start of the update, of the first event, and of each bad status. */
function listTroubleStarts(model: ClusterModel, faults: ConditionInterval[]): (number | null | undefined)[] {
  const { operators, clusterVersion, notes } = model;
  const badIntervals = operators.flatMap((operator) =>
    CORE_CONDITIONS.flatMap(({ type, badStatus }) =>
      conditionIntervals(operator, type).filter(({ status }) => status === badStatus),
    ),
  );
  return [clusterVersion?.history[0]?.from, notes[0]?.at, ...[...badIntervals, ...faults].map(({ from }) => from)];
}

/** The earliest of the times, leaving out all that a long pause separates from the newest data. */
function findStartOfLastPeriod(times: number[], watchedSpans: readonly Span[]): number | undefined {
  if (times.length === 0) return undefined;
  const spans = [...times.map((at) => ({ from: at, to: at })), ...watchedSpans];
  const lastPeriod = mergeSpans(spans.map((span) => ({ ...span, slack: MAX_PAUSE }))).at(-1);
  return Math.max(enclosingSpan(times)?.from ?? 0, lastPeriod?.from ?? 0);
}

/** The time that the charts open on. A snapshot's conditions reach back to the install, and most of that is empty. */
export function chooseFocus(judgement: Judgement): Span | null {
  const { model, report } = judgement;
  const { range, coverage, operators } = model;
  if (!range) return null;
  const watchedSpans = mergeSpans([...coverage.writes, ...coverage.conditions]);
  const watched = enclosingSpan(watchedSpans.flatMap(({ from, to }) => [from, to]));
  const intervals = operators.flatMap((operator) =>
    CORE_CONDITIONS.flatMap(({ type }) => conditionIntervals(operator, type)),
  );
  const starts = intervals.filter(({ changed }) => changed).map(({ from }) => from);
  if (watched && watched.to > watched.from) starts.push(watched.from);
  const faults = listChartedSubjects(judgement).flatMap(listDatedFaults);
  const recentTrouble = listTroubleStarts(model, faults).filter((at) => at && at > range.to - RECENT);
  const faultChanges = faults.filter(({ changed }) => changed).map(({ from }) => from);
  const incidentStarts = compact(report.incidents.map(({ standing, from }) => !standing && parseTime(from)))
    .map((at) => Math.max(at, range.from))
    .filter((at) => at > range.to - RECENT && at < range.to);
  const candidates = [...(starts.length > 0 ? starts : recentTrouble), ...faultChanges, ...incidentStarts];
  const from = findStartOfLastPeriod(compact(candidates), watchedSpans) ?? range.to - DEFAULT_FOCUS;
  const margin = watchedSpans.some((span) => span.from === from)
    ? 0
    : Math.max(Math.round((range.to - from) / MARGIN_DIVISOR), SECOND);
  return { from: Math.max(range.from, from - margin), to: range.to };
}
