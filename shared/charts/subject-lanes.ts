// Lays out the chart of nodes, pools, workloads and pods, which has one lane for each.
import { sortBy } from 'es-toolkit';
import type { Overview, SubjectTimeline, TimelineInterval } from '../api/overview-responses';
import { parseObjectKey } from '../domain/object-keys';
import type { Severity } from '../domain/report';
import { needsAttention } from '../domain/report-helpers';
import { NODES, findSubjectKind, isFaulty } from '../domain/subject-kinds';
import { findGaps, spanContains, type Span } from '../lib/time';
import { drawArrows, toDatedSpans, type LanePath } from './condition-rows';
import { MIN_BAR_WIDTH, createTimeScale, drawBars } from './time-axis';

const BAR = { top: 2, height: 14 };
/** The arrowhead that marks a status whose start is unknown. */
const UNKNOWN_START_WIDTH = 9;
const INSTANT_WIDTH = 6;
/** The conditions that are no fault, but say while True that the object is being worked on or held. */
const ACTIVITIES = new Map([
  ['Paused', 'paused'],
  ['Draining', 'draining'],
  ['Updating', 'updating'],
  ['SchedulingDisabled', 'cordoned'],
]);
/** Subjects use the colours of the operators' conditions. */
const FILLS_WORST_FIRST = ['Available', 'Degraded', 'Progressing'] as const;

/** A fault or an activity: the name of its colour, and a word or two such as "not ready". */
export interface SubjectState {
  fill: (typeof FILLS_WORST_FIRST)[number];
  label: string;
}

/** Returns undefined for a status that is neither a fault nor an activity. */
export function findSubjectState(
  object: string,
  type: string,
  condition: Pick<TimelineInterval, 'status' | 'reason'>,
): SubjectState | undefined {
  const fault = findSubjectKind(object)?.faults.find((own) => own.type === type && isFaulty(own, condition));
  if (fault) return { fill: fault.state === 'degraded' ? 'Degraded' : 'Available', label: fault.state };
  const activity = condition.status === 'True' && ACTIVITIES.get(type);
  return activity ? { fill: 'Progressing', label: activity } : undefined;
}

export const isFault = (state: SubjectState | undefined): boolean => Boolean(state && state.fill !== 'Progressing');

type StateInterval = TimelineInterval & SubjectState & { isLatest: boolean };

/** The intervals in which the subject had a fault or an activity, worst first. */
export function listStateIntervals({ object, conditions }: Omit<SubjectTimeline, 'subject'>): StateInterval[] {
  const intervals = conditions.flatMap(({ type, runs }) =>
    runs.flatMap((interval, index) => {
      const state = findSubjectState(object, type, interval);
      return state ? [{ ...interval, ...state, isLatest: index === runs.length - 1 }] : [];
    }),
  );
  const activities = [...ACTIVITIES.values()];
  return sortBy(intervals, [({ fill }) => FILLS_WORST_FIRST.indexOf(fill), ({ label }) => activities.indexOf(label)]);
}

/** The worst state that the subject was in when it was last seen. */
export const findLatestState = (timeline: Omit<SubjectTimeline, 'subject'>): StateInterval | undefined =>
  listStateIntervals(timeline).find(({ isLatest }) => isLatest);

/** Time is not drawn as fine if nothing is known of it, or if a condition that is ever at fault is not known in it. */
function findUnknownSpans({ object, conditions }: SubjectTimeline, axis: Span): Span[] {
  const faulty = conditions.filter(({ type, runs }) =>
    runs.some((run) => isFault(findSubjectState(object, type, run))),
  );
  const mustCover = [conditions.flatMap(({ runs }) => runs), ...faulty.map(({ runs }) => runs)];
  return mustCover.flatMap((intervals) => findGaps(toDatedSpans(intervals), axis));
}

/** An arrowhead that points back in time from `x`. */
export function drawUnknownStart(x: number, top: number, height: number): string {
  const base = Math.max(x, UNKNOWN_START_WIDTH).toFixed(1);
  return `M${base} ${top}v${height}l${-UNKNOWN_START_WIDTH} ${-height / 2}z`;
}

export const drawLaneBars = (spans: readonly Span[], axis: Span, width: number, minBarWidth?: number): string =>
  drawBars(sortBy(spans, ['from']), axis, width, BAR.top, BAR.height, minBarWidth);

/** Draws a subject's lane. A worse state is drawn over a lesser one. */
export function drawSubjectLane(timeline: SubjectTimeline, axis: Span, width: number, watchGaps: Span[]): LanePath[] {
  const toX = createTimeScale(axis, width);
  const intervals = listStateIntervals(timeline);
  const states = FILLS_WORST_FIRST.toReversed().flatMap((fill): LanePath[] => {
    const own = intervals.filter((interval) => interval.fill === fill);
    const unknownStarts = toDatedSpans(own.filter(({ startUnknown }) => startUnknown))
      .filter(({ from }) => spanContains(axis, from))
      .map(({ from }) => drawUnknownStart(Math.min(toX(from), width - MIN_BAR_WIDTH), BAR.top, BAR.height));
    const arrows = own.some(({ assumed, isLatest }) => assumed && isLatest) && drawArrows(width, BAR.top, BAR.height);
    return [
      { fill, path: drawLaneBars(toDatedSpans(own), axis, width) + unknownStarts.join('') },
      { fill, path: arrows || '', assumed: true },
    ];
  });
  const gaps = [...findUnknownSpans(timeline, axis), ...watchGaps];
  // A status that was seen only once has no length, and would be lost under the hatching.
  const instants = toDatedSpans(timeline.conditions.flatMap(({ runs }) => runs)).filter(({ from, to }) => from === to);
  return [
    { fill: 'fine', path: drawLaneBars([axis], axis, width) },
    { fill: 'gap', path: drawLaneBars(gaps, axis, width, 0) },
    { fill: 'fine', path: drawLaneBars(instants, axis, width, INSTANT_WIDTH) },
    ...states,
  ];
}

export interface SubjectRow {
  timeline: SubjectTimeline;
  /** That of its worst finding that needs attention. */
  severity?: Severity;
  /** It is in an incident, or had a fault at some time in the window. */
  isUnhealthy: boolean;
  /** It is a healthy node that nothing is being done to. A cluster may have hundreds. */
  isFolded: boolean;
}

/** The members of incidents come first, in their order. Other unhealthy subjects follow, then pools, and then nodes. */
export function buildSubjectRows({ subjects, report }: Overview): SubjectRow[] {
  const members = report.incidents.flatMap((incident) => incident.members);
  const positions = new Map(members.map(({ object }, index) => [object, index] as const).toReversed());
  const worstLast = report.findings.filter(needsAttention).toReversed();
  const severities = new Map(worstLast.map(({ object, severity }) => [object, severity]));
  const rows = subjects.map((timeline): SubjectRow => {
    const { object } = timeline;
    const isUnhealthy = positions.has(object) || listStateIntervals(timeline).some(isFault);
    const isFolded = !isUnhealthy && parseObjectKey(object).resource === NODES && !findLatestState(timeline);
    return { timeline, severity: severities.get(object), isUnhealthy, isFolded };
  });
  return sortBy(rows, [
    ({ timeline }) => positions.get(timeline.object) ?? members.length,
    ({ isUnhealthy }) => Number(!isUnhealthy),
    ({ isFolded }) => Number(isFolded),
    ({ timeline }) => timeline.object,
  ]);
}
