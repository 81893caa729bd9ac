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

type CurrentStatus = Pick<Bar, 'tone' | 'state'> & { duration?: string; lastSeen?: number; isAbsent?: true };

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

function describeFine(row: ChartRow, axis: Span | null, dataEnd: number): CurrentStatus | undefined {
  const { lanes, fineState, recoveredState } = row;
  if (!fineState) return undefined;
  const end = axis?.to ?? Infinity;
  if (end >= dataEnd && lanes.some(({ undated }) => undated.length > 0)) return { tone: 'done', state: fineState };
  const begun = lanes.flatMap(({ seen }) => seen ?? []).filter(({ from }) => from <= end);
  const lastSeen = enclosingSpan(begun.map(({ to }) => Math.min(to, end)))?.to;
  if (lastSeen === undefined) return { tone: 'neutral', state: 'Not seen', isAbsent: true };
  const isTrouble = (bar: Bar): boolean => isFault(bar) || bar.tone === 'fight';
  const hadFault = lanes.some(({ bars }) => bars.some((bar) => axis && isTrouble(bar) && spansOverlap(bar, axis)));
  return hadFault
    ? { tone: 'neutral', state: recoveredState ?? 'Recovered', lastSeen }
    : { tone: 'done', state: fineState, lastSeen };
}

/** `lastSeen` is kept only if it lies well before the end of the axis. */
function findStatus(row: ChartRow, axis: Span | null, dataEnd: number): CurrentStatus | undefined {
  const isDeleted = ({ deletedAt }: ChartRow): boolean =>
    deletedAt !== undefined && Math.min(deletedAt, dataEnd) <= (axis?.to ?? Infinity);
  if (isDeleted(row)) return { tone: 'neutral', state: 'Deleted', isAbsent: true };
  // A folded row's own bars would keep a deleted row's fault alive.
  const current = row.folded?.some(isDeleted)
    ? { ...row, lanes: row.folded.flatMap((own) => (isDeleted(own) ? [] : own.lanes)) }
    : row;
  const status = findWorstStatus(current, axis, dataEnd) ?? describeFine(row, axis, dataEnd);
  const { lastSeen } = status ?? {};
  const isStale = axis && lastSeen !== undefined && axis.to - lastSeen > NEGLIGIBLE_PROPORTION * (axis.to - axis.from);
  return status && { ...status, lastSeen: isStale ? lastSeen : undefined };
}

/** A folded row says how many of its rows are in its state, and how many were seen at the end, unless all are. */
function describeFolded(
  status: CurrentStatus,
  members: (CurrentStatus | undefined)[],
): Pick<RowState, 'text' | 'details'> {
  const formatShare = (count: number): string => `${formatNumber(count)} of ${formatNumber(members.length)}`;
  const sharing = members.filter((member) => member?.state === status.state).length;
  const isShared = status.tone === 'done' || status.tone === 'neutral' || sharing === 0 || sharing === members.length;
  const seen = members.filter((member) => member && !member.isAbsent && member.lastSeen === undefined).length;
  const claimsTooMuch = isShared && status.lastSeen === undefined && !status.isAbsent && seen < members.length;
  return {
    text: isShared ? status.state : `${status.state} (${formatShare(sharing)})`,
    details: claimsTooMuch ? [`${formatShare(seen)} seen`] : [],
  };
}

const countRowTransitions = ({ timeline, folded = [] }: ChartRow, axis: Span | null): number =>
  timeline ? countTransitions(timeline, axis) : sumBy(folded, (row) => countRowTransitions(row, axis));

/** `dataEnd` is the last time in the data. A row that has nothing to say has no state. */
export function describeRow(row: ChartRow, axis: Span | null, dataEnd: number): RowState | undefined {
  const status = findStatus(row, axis, dataEnd);
  if (!status) return undefined;
  const { tone, state, duration, lastSeen } = status;
  const { text, details } = row.folded
    ? describeFolded(
        status,
        row.folded.map((member) => findStatus(member, axis, dataEnd)),
      )
    : { text: state, details: duration ? [duration] : [] };
  const transitions = countRowTransitions(row, axis);
  return {
    text,
    tone,
    lastSeen,
    details: transitions > 0 ? [...details, formatCount(transitions, 'transition')] : details,
  };
}
