// Makes the rows of operators, nodes and other objects from their conditions, or else from their findings.
import { compact, uniq, uniqBy, upperFirst } from 'es-toolkit';
import type { OperatorTimeline, BriefOverview, SubjectTimeline, TimelineInterval } from '../api/overview-responses';
import { CORE_CONDITIONS } from '../domain/model';
import { CLUSTER_OPERATORS, operatorKey, parseObjectKey } from '../domain/object-keys';
import type { BriefFinding } from '../domain/report';
import { parseRange } from '../domain/report-helpers';
import { describeKind, formatFindingKind, nameBriefly } from '../format/incident-text';
import { formatDuration } from '../format/values';
import { mergeSpans, subtractSpans, intersectSpans, type Span } from '../lib/time';
import {
  NO_FAULT_SEEN,
  summariseUndated,
  type Bar,
  type ChartRow,
  type DataExtent,
  type Lane,
  type UndatedStatus,
} from './chart-rows';
import { createStateFinder } from './condition-states';
import { listCountedTypes } from './transitions';

type Timeline = Pick<SubjectTimeline, 'object' | 'conditions'>;
type Condition = SubjectTimeline['conditions'][number];

const isDated = (interval: TimelineInterval): interval is TimelineInterval & Span =>
  interval.from !== null && interval.to !== null;

/** `isAlone` says that the lane has only this condition, which is named beside it, so a label need not name the state. */
export function buildConditionLane(
  object: string,
  { type, runs }: Condition,
  extent: DataExtent,
  isAlone: boolean,
): Lane {
  const findState = createStateFinder(object);
  function describe(interval: TimelineInterval, state: string) {
    const { status, reason, message } = interval;
    // "Degraded" beside the lane says all that "True" would.
    const prefix = isAlone ? (status !== 'True' || !reason) && status : state;
    const label = uniq(compact([prefix, reason])).join(' · ');
    return { state, label, heading: compact([`${type}=${status}`, reason]).join(' · '), message, source: interval };
  }
  function describeUndated(interval: TimelineInterval): UndatedStatus {
    const { status, age } = interval;
    const state = findState(type, interval);
    const described = describe(interval, state?.label ?? '');
    const label = compact([state ? described.label : status, state && age && `for ${formatDuration(age)}`]).join(' · ');
    return { ...described, label, tone: state?.tone, age };
  }
  const bars = runs.flatMap((interval, index): Bar[] => {
    const state = findState(type, interval);
    if (!state || !isDated(interval)) return [];
    const { from, to, startUnknown, precision } = interval;
    const next = runs[index + 1];
    const replacedAt = next && (next.from ?? extent.end);
    const bar = {
      ...describe(interval, state.label),
      tone: state.tone,
      from,
      to,
      replacedAt,
      startUnknown,
      precision,
      hasDuration: true,
    };
    return [bar];
  });
  const latest = runs.at(-1);
  const latestState = latest && findState(type, latest);
  const dated = runs.filter(isDated);
  // What was fine and is fine still needs no mark.
  const isNews = latestState || dated.length === 0 || bars.at(-1)?.to === dated.at(-1)?.to;
  const undated = latest && !isDated(latest) && isNews ? [describeUndated(latest)] : [];
  return { name: isAlone ? type : undefined, seen: subtractSpans(mergeSpans(dated), extent.watchGaps), bars, undated };
}

/** All conditions in one lane. It is fine only while each of the `decisive` ones was seen. */
function buildCombinedLane(
  { object, conditions }: Timeline,
  extent: DataExtent,
  isDecisive: (type: string, lane: Lane) => boolean,
): Lane {
  const lanes = conditions.map((condition) => ({
    type: condition.type,
    lane: buildConditionLane(object, condition, extent, false),
  }));
  const decisive = lanes.filter(({ type, lane }) => isDecisive(type, lane) && lane.seen?.length);
  const anySeen = mergeSpans(lanes.flatMap(({ lane }) => lane.seen ?? []));
  return {
    seen: decisive.reduce((seen, { lane }) => intersectSpans(seen, lane.seen ?? []), anySeen),
    bars: lanes.flatMap(({ lane }) => lane.bars),
    undated: summariseUndated(
      uniqBy(
        lanes.flatMap(({ lane }) => lane.undated),
        ({ state }) => state,
      ),
      NO_FAULT_SEEN,
    ),
  };
}

const isCore = (type: string): boolean => CORE_CONDITIONS.some((core) => core.type === type);

/** The conditions that are drawn, in their order. An operator's core conditions are there even if no source shows them. */
function listDrawnConditions({ object, conditions }: Timeline): Condition[] {
  const isOperator = parseObjectKey(object).resource === CLUSTER_OPERATORS;
  return listCountedTypes({ object })
    .map((type) => ({ type, runs: conditions.find((condition) => condition.type === type)?.runs ?? [] }))
    .filter(({ type, runs }) => runs.length > 0 || (isOperator && isCore(type)));
}

/** A tall row has a named lane for each condition. Any other has one lane, in which a tick marks each change. */
export function buildOperatorRow(operator: OperatorTimeline, extent: DataExtent, isTall: boolean): ChartRow {
  const object = operatorKey(operator.name);
  const conditions = listDrawnConditions({ object, conditions: operator.conditions });
  const showsAvailable = conditions.some(({ type, runs }) => type === 'Available' && runs.length > 0);
  const row = {
    key: object,
    name: operator.name,
    object,
    timeline: operator,
    deletedAt: operator.deletedAt,
    fineState: showsAvailable ? 'Available' : NO_FAULT_SEEN,
  };
  if (isTall)
    return { ...row, lanes: conditions.map((condition) => buildConditionLane(object, condition, extent, true)) };
  const ticks = conditions.flatMap(({ runs }) =>
    runs.flatMap(({ from, startUnknown }) => (from === null || startUnknown ? [] : from)),
  );
  return { ...row, lanes: [{ ...buildCombinedLane({ object, conditions }, extent, isCore), ticks }] };
}

/** For the page of one object: a row for each of its conditions. */
export function buildRowPerCondition(timeline: Timeline, extent: DataExtent): ChartRow[] {
  const { object } = timeline;
  const findState = createStateFinder(object);
  return listDrawnConditions(timeline).map((condition) => {
    const { type, runs } = condition;
    const fineStatuses = uniq(runs.filter((interval) => !findState(type, interval)).map(({ status }) => status));
    return {
      key: type,
      name: type,
      lanes: [{ ...buildConditionLane(object, condition, extent, true), name: undefined }],
      timeline: { object, conditions: [condition] },
      fineState: fineStatuses.join(' or ') || NO_FAULT_SEEN,
    };
  });
}

const nameRow = (object: string) => ({
  key: object,
  object,
  name: nameBriefly(object),
  detail: describeKind(object),
});

/** The row of a node, a pool or another object with conditions. */
export function buildSubjectRow(timeline: SubjectTimeline, extent: DataExtent): ChartRow {
  const lane = buildCombinedLane(timeline, extent, (_, { bars }) => bars.length > 0);
  return {
    ...nameRow(timeline.object),
    lanes: [lane],
    timeline,
    deletedAt: timeline.deletedAt,
    fineState: NO_FAULT_SEEN,
  };
}

/** The row of an object that has no conditions in the data, such as one that controllers fight over. */
export function buildFindingsRow(object: string, findings: BriefFinding[], { coverage }: BriefOverview): ChartRow {
  const statuses = findings.map((finding) => {
    const isOfWrites = finding.needs.signal === 'writes';
    const otherTone = finding.severity === 'critical' ? 'unavailable' : 'degraded';
    const state = upperFirst(formatFindingKind(finding.kind));
    const status = {
      tone: isOfWrites ? 'fight' : otherTone,
      label: state,
      state,
      heading: state,
      message: finding.summary,
    } as const;
    return { status, isOfWrites, span: parseRange(finding), ongoing: finding.ongoing };
  });
  const bars = statuses.flatMap(({ status, span, ongoing }): Bar[] =>
    span ? [{ ...status, ...span, hasDuration: true, replacedAt: ongoing ? undefined : span.to }] : [],
  );
  const lane: Lane = {
    seen: mergeSpans([...bars, ...(statuses.some(({ isOfWrites }) => isOfWrites) ? coverage.writes : [])]),
    bars,
    undated: statuses.filter(({ span }) => !span).map(({ status }) => status),
  };
  const row = nameRow(object);
  const detail = findings.length > 0 ? row.detail : `${row.detail}; only messages name it`;
  return { ...row, detail, lanes: [lane], fineState: NO_FAULT_SEEN, recoveredState: 'Ended' };
}
