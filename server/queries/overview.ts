// The cluster's page: the report, with the timelines that its charts draw.
import { compact } from 'es-toolkit';
import type {
  CollectorStatus,
  OperatorTimeline,
  Overview,
  SubjectTimeline,
  TimelineInterval,
} from '../../shared/api/overview-responses';
import { isFault, listStateIntervals } from '../../shared/charts/condition-states';
import { CORE_CONDITIONS, conditionIntervals, type ClusterModel, type Operator } from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { NODES, POOLS } from '../../shared/domain/subject-kinds';
import {
  DAY,
  HOUR,
  SECOND,
  enclosingSpan,
  mergeSpans,
  spanContains,
  spansOverlap,
  type Span,
} from '../../shared/lib/time';
import type { WindowReport } from '../evaluate/evaluator';
import { toConditionRows } from './view-rows';

/** With nothing to go by, the charts open on this much time before the end of the data. */
const DEFAULT_FOCUS = HOUR;
/** Without any watched time or transition, only what began this recently is brought into view. */
const RECENT = DAY;
/** After a longer pause between captures, showing both would leave too little room to read either. */
const MAX_PAUSE = 30 * DAY;
/** The axis starts a twentieth of its length before the first transition, so that this is not at the very edge. */
const MARGIN_DIVISOR = 20;

/** The faults whose start is known. The time at which one was first seen says nothing about where to look. */
const listDatedFaults = (subjects: SubjectTimeline[]): TimelineInterval[] =>
  subjects.flatMap(listStateIntervals).filter((interval) => isFault(interval) && !interval.startUnknown);

/** The start of the update, of the first event, and of each bad status. */
function listTroubleStarts(model: ClusterModel, faults: TimelineInterval[]): (number | null | undefined)[] {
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
function chooseFocus(model: ClusterModel, subjects: SubjectTimeline[]): Span | null {
  const { range, coverage, operators } = model;
  if (!range) return null;
  const watchedSpans = mergeSpans([...coverage.writes, ...coverage.conditions]);
  const watched = enclosingSpan(watchedSpans.flatMap(({ from, to }) => [from, to]));
  const intervals = operators.flatMap((operator) =>
    CORE_CONDITIONS.flatMap(({ type }) => conditionIntervals(operator, type)),
  );
  const starts = intervals.filter(({ changed }) => changed).map(({ from }) => from);
  if (watched && watched.to > watched.from) starts.push(watched.from);
  const faults = listDatedFaults(subjects);
  const recentTrouble = listTroubleStarts(model, faults).filter((at) => at && at > range.to - RECENT);
  const faultChanges = faults.filter(({ changed }) => changed).map(({ from }) => from);
  const candidates = [...(starts.length > 0 ? starts : recentTrouble), ...faultChanges];
  const from = findStartOfLastPeriod(compact(candidates), watchedSpans) ?? range.to - DEFAULT_FOCUS;
  const margin = watchedSpans.some((span) => span.from === from)
    ? 0
    : Math.max(Math.round((range.to - from) / MARGIN_DIVISOR), SECOND);
  return { from: Math.max(range.from, from - margin), to: range.to };
}

/** A cluster has hundreds of pods and workloads, so only those that the report finds unhealthy are sent. */
function listSubjectTimelines({ model, report, analysis }: WindowReport): SubjectTimeline[] {
  const mentioned = [
    ...report.findings.filter(({ condition }) => condition),
    ...report.incidents.flatMap(({ members }) => members),
  ];
  const objects = new Set(mentioned.map(({ object }) => object));
  return [...model.subjects.values()]
    .filter(({ object }) => objects.has(object) || [NODES, POOLS].includes(parseObjectKey(object).resource))
    .map((subject) => ({
      object: subject.object,
      subject: analysis.naming.subjectName(subject.object),
      conditions: toConditionRows(subject),
    }));
}

const toOperatorTimeline = (operator: Operator): OperatorTimeline => ({
  name: operator.name,
  conditions: toConditionRows(operator),
  versions: operator.versions,
});

export function buildOverview(windowReport: WindowReport, collectors: CollectorStatus[] = []): Overview {
  const { analysis, window, model, report, nextSteps, changes } = windowReport;
  const { pins, live, revision } = analysis.cluster;
  const subjects = listSubjectTimelines(windowReport);
  return {
    report,
    revision,
    changes,
    nextSteps,
    window: model.range,
    focus: chooseFocus(model, subjects),
    operators: model.operators.map(toOperatorTimeline),
    clusterVersion: model.clusterVersion && toOperatorTimeline(model.clusterVersion),
    subjects,
    context: model.context,
    history: model.clusterVersion?.history ?? [],
    coverage: model.coverage,
    // Users pin notes to moments, and time windows that they have shared and that retention must therefore keep.
    pins: pins.filter((pin) => (pin.at === null ? spansOverlap(pin, window) : spanContains(window, pin.at))),
    live,
    collectors,
  };
}
