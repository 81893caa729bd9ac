// The cells that the table of latest conditions and the table of transitions have in common.
import { findConditionTone } from '../../charts/ConditionLabel';
import { OngoingTag } from '../../ui/OngoingTag';
import { SourceRef } from '../../ui/SourceRef';
import { Timestamp, describePrecision } from '../../ui/Timestamp';
import { formatLength, hasKnownEnd, type ConditionRow } from './condition-rows';
import classes from './operator.module.css';

function describeStart({ from, assumed, startUnknown, precision }: ConditionRow): string | undefined {
  if (assumed) return 'its order is assumed';
  if (from === null) return undefined;
  return startUnknown ? 'or earlier' : describePrecision(precision);
}

export const renderStart = (row: ConditionRow) => (
  <>
    <Timestamp at={row.from} precision={row.precision} />
    <div className="dimmed nowrap">{describeStart(row)}</div>
  </>
);

function renderEnding(row: ConditionRow) {
  if (!row.next && !row.isOngoing) return <span className="dimmed">the object is gone</span>;
  if (row.next && row.to !== null && !hasKnownEnd(row)) return <span className="dimmed">its end was not seen</span>;
  return <OngoingTag isOngoing={row.isOngoing} />;
}

/** How long the status held and, unless it is a healthy one, whether it is over. */
export function renderLength(row: ConditionRow) {
  const isHealthy = !findConditionTone(row);
  const length = formatLength(row);
  if (isHealthy && !length) return null;
  return (
    <div className={classes.length} data-length>
      <span className={isHealthy || !length ? 'dimmed' : undefined}>
        {length ? `for ${length}` : 'length not known'}
      </span>
      {!isHealthy && renderEnding(row)}
    </div>
  );
}

export const renderMessage = (row: ConditionRow) => (
  <div className="message">
    <strong>{row.reason && row.message ? `${row.reason}: ` : row.reason}</strong>
    <code>{row.message}</code>
    <SourceRef source={row} />
  </div>
);
