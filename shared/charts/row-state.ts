// Says beside a row what state its object was in at the end of the visible time.
import { minBy, sumBy } from 'es-toolkit';
import { formatCount, formatDuration, formatNumber } from '../format/values';
import { enclosingSpan, spansOverlap, type Span } from '../lib/time';
import type { Bar, ChartRow, UndatedStatus } from './chart-rows';
import { isFault } from './condition-states';
import { rankTone, type Tone } from './palette';
import { countTransitions } from './transitions';

/** A shorter part of the axis is too small to see, so an object that was last seen within it counts as seen at the end. */
const NEGLIGIBLE_PROPORTION = 0.02;

export interface RowState {
  text: string;
  tone: Tone;
  /** Such as "59 min" and "3 transitions". */
  details: string[];
  /** When the object was last seen, if that was well before the end of the axis. */
  lastSeen?: number;
}

type CurrentStatus = Pick<Bar, 'tone' | 'state'> & { duration?: string; lastSeen?: number };

function describeBar({ tone, state, from, to, hasDuration, startUnknown }: Bar, end: number): CurrentStatus {
  const lastSeen = Math.min(to, end);
  const length = formatDuration(lastSeen - from);
  const duration = startUnknown || to < end ? `at least ${length}` : `${length} so far`;
  return { tone, state, lastSeen, duration: hasDuration && lastSeen > from ? duration : undefined };
}

const describeUndated = ({ tone, state, age }: UndatedStatus): CurrentStatus[] =>
  tone ? [{ tone, state, duration: age ? formatDuration(age) : undefined }] : [];

/** The worst of the statuses that nothing had replaced by the end of the axis. */
function findWorstStatus({ lanes }: ChartRow, axis: Span | null, dataEnd: number): CurrentStatus | undefined {
  const end = axis?.to ?? Infinity;
  const bars = lanes.flatMap((lane) =>
    lane.bars.filter(({ from, replacedAt }) => from <= end && !(replacedAt !== undefined && replacedAt <= end)),
  );
  const undated = end >= dataEnd ? lanes.flatMap((lane) => lane.undated.flatMap(describeUndated)) : [];
  return minBy([...bars.map((bar) => describeBar(bar, end)), ...undated], ({ tone }) => rankTone(tone));
}

function describeFine(
  { lanes, fineState, folded }: ChartRow,
  axis: Span | null,
  dataEnd: number,
): CurrentStatus | undefined {
  if (!fineState) return undefined;
  const end = axis?.to ?? Infinity;
  if (end >= dataEnd && lanes.some(({ undated }) => undated.length > 0)) return { tone: 'done', state: fineState };
  const begun = lanes.flatMap(({ seen }) => seen ?? []).filter(({ from }) => from <= end);
  const lastSeen = enclosingSpan(begun.map(({ to }) => Math.min(to, end)))?.to;
  if (lastSeen === undefined) return { tone: 'neutral', state: 'Not seen' };
  const hadFault = lanes.some(({ bars }) => bars.some((bar) => axis && isFault(bar) && spansOverlap(bar, axis)));
  if (!hadFault) return { tone: 'done', state: fineState, lastSeen };
  return { tone: 'neutral', state: folded ? 'Fine again' : 'Recovered', lastSeen };
}

/** A folded row says how many of its rows are in the worst state, unless all are. */
function countSharers({ folded = [] }: ChartRow, { state }: CurrentStatus, axis: Span | null, dataEnd: number): string {
  const count = folded.filter((row) => findWorstStatus(row, axis, dataEnd)?.state === state).length;
  return count > 0 && count < folded.length
    ? `${state} (${formatNumber(count)} of ${formatNumber(folded.length)})`
    : state;
}

const countRowTransitions = ({ timeline, folded = [] }: ChartRow, axis: Span | null): number =>
  timeline ? countTransitions(timeline, axis) : sumBy(folded, (row) => countRowTransitions(row, axis));

/** `dataEnd` is the last time in the data. A row that has nothing to say has no state. */
export function describeRow(row: ChartRow, axis: Span | null, dataEnd: number): RowState | undefined {
  const status = findWorstStatus(row, axis, dataEnd) ?? describeFine(row, axis, dataEnd);
  if (!status) return undefined;
  const { tone, duration, lastSeen } = status;
  const transitions = countRowTransitions(row, axis);
  const isStale = axis && lastSeen !== undefined && axis.to - lastSeen > NEGLIGIBLE_PROPORTION * (axis.to - axis.from);
  return {
    text: countSharers(row, status, axis, dataEnd),
    tone,
    details: [
      ...(duration && !row.folded ? [duration] : []),
      ...(transitions > 0 ? [formatCount(transitions, 'transition')] : []),
    ],
    lastSeen: isStale ? lastSeen : undefined,
  };
}
