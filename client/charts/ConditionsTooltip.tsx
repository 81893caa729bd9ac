// The tooltip that gives an operator's conditions at the time under the pointer, and the findings on its objects.
import type { TimelineInterval } from '../../shared/api/overview-responses';
import { findAssumedInterval, timelineIntervals, type OperatorRow } from '../../shared/charts/condition-rows';
import { CORE_CONDITIONS, intervalDuration } from '../../shared/domain/model';
import { operatorKey } from '../../shared/domain/object-keys';
import type { Finding } from '../../shared/domain/report';
import { formatTime } from '../../shared/format/times';
import { formatDuration, truncate } from '../../shared/format/values';
import { SECOND, spanContains, spansOverlap, type Span } from '../../shared/lib/time';
import { DIVIDER } from '../ui/layout/Panel';
import { ConditionLabel, classifyCondition } from './ConditionLabel';

const MAX_MESSAGE_CHARS = 1500;
const ASSUMED_HEADING = 'Latest status. It has no time, and its order is assumed:';

type DetailsProps = { type: string; interval: TimelineInterval; object?: string };

export function IntervalDetails({ type, interval, object }: DetailsProps) {
  const { status, reason, message, from, to, precision, startUnknown } = interval;
  const duration = intervalDuration(interval);
  const isGood = ['good', 'other'].includes(classifyCondition({ object, type, status, reason }));
  return (
    <div>
      <ConditionLabel object={object} type={type} status={status} reason={reason}>
        {reason}
      </ConditionLabel>
      {!isGood && from !== null && (
        <div className="dimmed">
          {startUnknown && 'It may be older. Seen from '}
          {formatTime(from)} to {formatTime(to ?? from)}
          {duration ? `, ${formatDuration(duration)}` : ''}
          {precision > SECOND && ` (times are good to ${formatDuration(precision)})`}
        </div>
      )}
      {!isGood && <div className="message">{truncate(message, MAX_MESSAGE_CHARS)}</div>}
    </div>
  );
}

export function ConditionsTooltip({ row, near, watchGaps }: { row: OperatorRow; near: Span; watchGaps: Span[] }) {
  const pointerTime = (near.from + near.to) / 2;
  const details = CORE_CONDITIONS.flatMap(({ type, badStatus }) => {
    const nearby = timelineIntervals(row.operator, type).filter(
      ({ from, to }) => from !== null && to !== null && spansOverlap({ from, to }, near),
    );
    // A bad interval is preferred: it may be too short to point at exactly, and it is what the user is looking for.
    const badInterval = nearby.find(({ status }) => status === badStatus);
    const interval = badInterval ?? nearby.findLast(({ from }) => (from ?? 0) <= pointerTime);
    return interval ? [<IntervalDetails key={type} type={type} interval={interval} />] : [];
  });
  const assumedDetails = CORE_CONDITIONS.flatMap(({ type }) => {
    const interval = findAssumedInterval(row.operator, type);
    return interval ? [<IntervalDetails key={type} type={type} interval={interval} />] : [];
  });
  const isInWatchGap = watchGaps.some((gap) => spanContains(gap, pointerTime));
  return (
    <>
      <strong>{row.operator.name}</strong>
      {isInWatchGap ? <div>The watch did not see this time.</div> : details}
      {!isInWatchGap && details.length === 0 && <div>No input covers this time.</div>}
      {assumedDetails.length > 0 && <div style={{ borderTop: DIVIDER, paddingTop: 5 }}>{ASSUMED_HEADING}</div>}
      {assumedDetails}
      {listObjectFindings(row).map(({ id, kind, subject }) => (
        <div key={id}>{`${kind} on ${subject}`}</div>
      ))}
    </>
  );
}

/** The findings that are about objects that belong to an operator, and not about the ClusterOperator itself. */
export const listObjectFindings = ({ operator, findings }: OperatorRow): Finding[] =>
  findings.filter(({ object }) => object !== operatorKey(operator.name));
