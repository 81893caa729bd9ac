// The tooltip that says what each lane of a row shows at the time under the pointer.
import { sortBy } from 'es-toolkit';
import type { Bar, ChartRow, Lane, UndatedStatus } from '../../../shared/charts/chart-rows';
import { TONE_TEXTS, rankTone } from '../../../shared/charts/palette';
import { formatSpanAsKnown } from '../../../shared/format/time-precision';
import { formatDuration, formatNumber, truncate } from '../../../shared/format/values';
import { SECOND, spansOverlap, type Span } from '../../../shared/lib/time';
import { useTimeZone } from '../../lib/time-zone';
import { SourceRef } from '../../ui/SourceRef';

const MAX_MESSAGE_CHARS = 700;
const MAX_BARS_PER_LANE = 3;

function StatusDetails({ status, when }: { status: Bar | UndatedStatus; when: string }) {
  const { heading, tone = 'neutral', message, source } = status;
  return (
    <div className="message">
      <strong style={{ color: `var(--${TONE_TEXTS[tone]})` }}>{heading}</strong>
      <div className="dimmed">{when}</div>
      {message && <div>{truncate(message, MAX_MESSAGE_CHARS)}</div>}
      {source && <SourceRef source={source} />}
    </div>
  );
}

function BarDetails({ bar }: { bar: Bar }) {
  const { from, to, precision = 0, startUnknown, hasDuration, replacedAt } = bar;
  const span = formatSpanAsKnown(bar, useTimeZone(), precision);
  const duration =
    hasDuration && to > from && to - from >= precision
      ? `, ${replacedAt === to ? '' : 'at least '}${formatDuration(to - from)}`
      : '';
  const caveat = precision > SECOND ? ` (times are good to ${formatDuration(precision)})` : '';
  return (
    <StatusDetails status={bar} when={`${startUnknown ? 'It may be older. Seen ' : ''}${span}${duration}${caveat}`} />
  );
}

const isSeen = ({ seen }: Lane, near: Span): boolean => seen?.some((span) => spansOverlap(span, near)) ?? false;

function LaneDetails({ lane, near }: { lane: Lane; near: Span }) {
  // A bar may be too short to point at exactly, and it is what the user is looking for.
  const bars = sortBy(
    lane.bars.filter((bar) => spansOverlap(bar, near)),
    [({ tone }) => rankTone(tone)],
  );
  const omitted = bars.length - MAX_BARS_PER_LANE;
  const isOnlyUndated = lane.undated.length > 0 && !lane.seen?.length;
  return (
    <>
      {bars.slice(0, MAX_BARS_PER_LANE).map((bar, index) => (
        <BarDetails key={index} bar={bar} />
      ))}
      {omitted > 0 && <div className="dimmed">and {formatNumber(omitted)} more; zoom in to tell them apart</div>}
      {bars.length === 0 && !isOnlyUndated && (
        <div className="dimmed">
          {lane.name && `${lane.name}: `}
          {isSeen(lane, near) ? 'No fault at this time.' : 'No input covers this time.'}
        </div>
      )}
      {lane.undated.slice(0, MAX_BARS_PER_LANE).map((status, index) => (
        <StatusDetails
          key={index}
          status={status}
          when="The latest status. It has no time, and its order is assumed."
        />
      ))}
    </>
  );
}

export function RowTooltip({ row, near }: { row: ChartRow; near: Span }) {
  const { name, lanes, folded } = row;
  const seenCount = folded?.filter((own) => own.lanes.some((lane) => isSeen(lane, near))).length;
  return (
    <>
      <strong className="message">{name}</strong>
      {folded && Boolean(seenCount) && seenCount !== folded.length && (
        <div>The data shows {seenCount} of them at this time.</div>
      )}
      {lanes.map((lane, index) => (
        <LaneDetails key={index} lane={lane} near={near} />
      ))}
    </>
  );
}
