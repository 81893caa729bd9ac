// Lays out the conditions chart, which has a row for each operator, and in it a lane for each core condition.
import { range, sumBy, union } from 'es-toolkit';
import type { OperatorTimeline, Overview, TimelineInterval } from '../api/overview-responses';
import { CORE_CONDITIONS } from '../domain/model';
import type { Finding } from '../domain/report';
import { needsAttention } from '../domain/report-helpers';
import { compareText, groupBy } from '../lib/lists';
import { findGaps, type Span } from '../lib/time';
import { drawBars } from './time-axis';

export const ROW_HEIGHT = 18;
const LANE_HEIGHT = 5;
/** The arrows at the end of a row that stand for a status without a time. `step` is from one to the next. */
const ARROWS = { count: 4, step: 10, thickness: 6, tip: 5 };
const ARROWS_WIDTH = ARROWS.count * ARROWS.step + ARROWS.tip;
export const ASSUMED_STATUS_LEGEND = 'Latest status, without a time (arrows)';

/** An SVG path and how to fill it. A condition's type stands for the colour of its bad status. */
export interface LanePath {
  fill: 'fine' | 'unknown' | 'gap' | 'page' | (typeof CORE_CONDITIONS)[number]['type'];
  path: string;
  assumed?: true;
}

/** The intervals of one condition, oldest first. The API calls them `runs`. */
export const timelineIntervals = (operator: OperatorTimeline, type: string): TimelineInterval[] =>
  operator.conditions.find((condition) => condition.type === type)?.runs ?? [];

export const toDatedSpans = (intervals: readonly { from: number | null; to: number | null }[]): Span[] =>
  intervals.flatMap(({ from, to }) => (from === null || to === null ? [] : [{ from, to }]));

/** A condition's current interval, if that has no time and is only assumed to follow the dated ones. */
export function findAssumedInterval(operator: OperatorTimeline, type: string): TimelineInterval | undefined {
  const last = timelineIntervals(operator, type).at(-1);
  return last?.assumed ? last : undefined;
}

/** The lanes that end in an assumed status. One that was fine and is assumed to be fine still needs no mark. */
export function listAssumedLanes(operator: OperatorTimeline): { lane: number; fill: LanePath['fill'] }[] {
  return CORE_CONDITIONS.flatMap(({ type, badStatus }, lane) => {
    const toFill = (status?: string): LanePath['fill'] => {
      if (status === badStatus) return type;
      return status === 'Unknown' ? 'unknown' : 'fine';
    };
    const current = findAssumedInterval(operator, type);
    const lastDated = timelineIntervals(operator, type).findLast(({ assumed }) => !assumed);
    const fill = toFill(current?.status);
    return current && (fill !== 'fine' || toFill(lastDated?.status) !== 'fine') ? [{ lane, fill }] : [];
  });
}

/** Arrows that point past the end of the axis. */
export function drawArrows(right: number, top: number, height: number, count = ARROWS.count): string {
  const { step, thickness, tip } = ARROWS;
  const half = height / 2;
  const shape = `h${thickness}l${tip} ${half}l${-tip} ${half}h${-thickness}l${tip} ${-half}z`;
  return range(count)
    .map((index) => `M${right - tip - thickness - index * step} ${top}${shape}`)
    .join('');
}

/** A lane of a small row is too thin for an arrow, so there the assumed statuses share the row's whole height. */
function drawAssumedLanes(operator: OperatorTimeline, width: number, scale: number) {
  const lanes = listAssumedLanes(operator);
  const troubled = lanes.filter(({ fill }) => fill !== 'fine');
  const drawn = scale === 1 && troubled.length > 0 ? troubled : lanes;
  const height = scale === 1 ? (CORE_CONDITIONS.length * LANE_HEIGHT) / drawn.length : LANE_HEIGHT * scale;
  return drawn.map(({ lane, fill }, index) => {
    const top = scale + (scale === 1 ? index : lane) * height;
    const arrows: LanePath = { fill, path: drawArrows(width, top, height), assumed: true };
    return { arrows, background: `M${width} ${top}h${-ARROWS_WIDTH}v${height}H${width}z` };
  });
}

/** Draws one operator's lanes, top to bottom in the order of `CORE_CONDITIONS`. `scale` multiplies their height. */
export function drawLanes(
  operator: OperatorTimeline,
  axis: Span,
  width: number,
  watchGaps: readonly Span[],
  scale = 1,
): LanePath[] {
  const lanes = CORE_CONDITIONS.map(({ type, badStatus }, index) => {
    const intervals = timelineIntervals(operator, type);
    const draw = (spans: Span[], minBarWidth?: number): string =>
      drawBars(spans, axis, width, (1 + index * LANE_HEIGHT) * scale, LANE_HEIGHT * scale, minBarWidth);
    const drawStatus = (wanted: string) => draw(toDatedSpans(intervals.filter(({ status }) => status === wanted)));
    const gaps = [...findGaps(toDatedSpans(intervals), axis), ...watchGaps].toSorted((a, b) => a.from - b.from);
    return { type, gap: draw(gaps, 0), unknown: drawStatus('Unknown'), bad: drawStatus(badStatus) };
  });
  const assumed = drawAssumedLanes(operator, width, scale);
  // The whole row is first drawn as healthy. Whatever is not known to be healthy is then drawn over it.
  return [
    { fill: 'fine', path: drawBars([axis], axis, width, scale, CORE_CONDITIONS.length * LANE_HEIGHT * scale) },
    { fill: 'gap', path: lanes.map(({ gap }) => gap).join('') },
    ...assumed.map(({ background }): LanePath => ({ fill: 'page', path: background })),
    { fill: 'unknown', path: lanes.map(({ unknown }) => unknown).join('') },
    ...lanes.map(({ type, bad }) => ({ fill: type, path: bad })),
    ...assumed.map(({ arrows }) => arrows),
  ];
}

/** Finds the times, between the first and the last moment of a live watch, in which no source recorded conditions. */
export function findWatchGaps({ coverage: { watch, conditions } }: Overview): Span[] {
  const first = watch[0];
  const last = watch.at(-1);
  return first && last ? findGaps(conditions, { from: first.from, to: last.to }) : [];
}

const countTransitions = (operator: OperatorTimeline): number =>
  sumBy(CORE_CONDITIONS, ({ type }) => timelineIntervals(operator, type).filter(({ changed }) => changed).length);

export interface OperatorRow {
  operator: OperatorTimeline;
  /** The operator's findings that need attention. */
  findings: Finding[];
  transitions: number;
}

/** Operators with findings come first, in the order of their incidents. Then come those that changed, and then the rest, each by name. */
export function buildOperatorRows({ operators, report }: Overview): OperatorRow[] {
  const byName = groupBy(report.findings.filter(needsAttention), ({ operator }) => operator);
  const operatorsByFinding = new Map(report.findings.filter(needsAttention).map(({ id, operator }) => [id, operator]));
  const inIncidents = report.incidents.flatMap(({ findings }) => findings.map((id) => operatorsByFinding.get(id)));
  const worstFirst = union(inIncidents, [...byName.keys()]);
  function rankRow({ operator, transitions }: OperatorRow): number {
    if (byName.has(operator.name)) return worstFirst.indexOf(operator.name);
    return worstFirst.length + (transitions > 0 ? 0 : 1);
  }
  return operators
    .map((operator) => ({
      operator,
      findings: byName.get(operator.name) ?? [],
      transitions: countTransitions(operator),
    }))
    .toSorted((a, b) => rankRow(a) - rankRow(b) || compareText(a.operator.name, b.operator.name));
}
