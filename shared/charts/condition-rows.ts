import { sum } from 'es-toolkit';
import type { OperatorTimeline, Overview, TimelineInterval } from '../api/responses';
import { needsAttention } from '../domain/findings';
import { CORE_CONDITIONS } from '../domain/model';
import type { Finding } from '../domain/report';
import { compareText, groupBy } from '../lib/lists';
import { findGaps, type Span } from '../lib/spans';
import { barsPath } from './time-axis';

export const datedSpans = (runs: readonly { from: number | null; to: number | null }[]): Span[] =>
  runs.flatMap(({ from, to }) => (from === null || to === null ? [] : [{ from, to }]));

export const ROW_HEIGHT = 18;
const LANE = 5;

export interface LaneShape {
  fill: 'fine' | 'unknown' | 'gap' | (typeof CORE_CONDITIONS)[number]['type'];
  path: string;
}

/** A row's three lanes, top to bottom as in `LANES`. `blind` is time that a watch missed. */
export function laneShapes(
  operator: OperatorTimeline,
  axis: Span,
  width: number,
  blind: readonly Span[],
  scale = 1,
): LaneShape[] {
  const lanes = CORE_CONDITIONS.map(({ type, badStatus: bad }, index) => {
    const runs = timelineIntervals(operator, type);
    const bars = (spans: Span[], thinnest?: number): string =>
      barsPath(spans, axis, width, (1 + index * LANE) * scale, LANE * scale, thinnest);
    const having = (wanted: string): Span[] => datedSpans(runs.filter(({ status }) => status === wanted));
    const gaps = [...findGaps(datedSpans(runs), axis), ...blind].toSorted((a, b) => a.from - b.from);
    return { type, gap: bars(gaps, 0), unknown: bars(having('Unknown')), bad: bars(having(bad)) };
  });
  // All is first drawn as fine. Whatever is not known to be so is then drawn over it.
  return [
    { fill: 'fine', path: barsPath([axis], axis, width, scale, CORE_CONDITIONS.length * LANE * scale) },
    { fill: 'gap', path: lanes.map(({ gap }) => gap).join('') },
    { fill: 'unknown', path: lanes.map(({ unknown }) => unknown).join('') },
    ...lanes.map(({ type, bad }) => ({ fill: type, path: bad })),
  ];
}

/** Between the first and the last time that a watch ran, the time that nothing saw. */
export function findWatchGaps({ coverage: { watch, conditions } }: Overview): Span[] {
  const [first, last] = [watch[0], watch.at(-1)];
  return first && last ? findGaps(conditions, { from: first.from, to: last.to }) : [];
}

const transitionsOf = (operator: OperatorTimeline): number =>
  sum(CORE_CONDITIONS.map(({ type }) => timelineIntervals(operator, type).filter(({ changed }) => changed).length));

export interface OperatorRow {
  operator: OperatorTimeline;
  alarms: Finding[];
  transitions: number;
}

/** Troubled operators first, in the order of their worst finding; then those that changed; then the rest by name. */
export function operatorRows({ operators, report }: Overview): OperatorRow[] {
  const alarms = groupBy(report.findings.filter(needsAttention), ({ operator }) => operator);
  const order = [...alarms.keys()];
  const rank = ({ operator, transitions }: OperatorRow): number =>
    alarms.has(operator.name) ? order.indexOf(operator.name) : order.length + (transitions > 0 ? 0 : 1);
  return operators
    .map((operator) => ({ operator, alarms: alarms.get(operator.name) ?? [], transitions: transitionsOf(operator) }))
    .toSorted((a, b) => rank(a) - rank(b) || compareText(a.operator.name, b.operator.name));
}

/** The intervals of one condition, oldest first. The API calls them `runs`. */
export const timelineIntervals = (operator: OperatorTimeline, type: string): TimelineInterval[] =>
  operator.conditions.find((condition) => condition.type === type)?.runs ?? [];
