// The two tables of an operator's or another object's conditions: their latest statuses, and every transition.
import type { SubjectTimeline, TimelineInterval } from '../../../shared/api/overview-responses';
import type { OperatorView } from '../../../shared/api/view-responses';
import { CORE_CONDITIONS, intervalDuration } from '../../../shared/domain/model';
import { subjectName } from '../../../shared/domain/object-keys';
import { findSubjectKind, listConditionTypes } from '../../../shared/domain/subject-kinds';
import { writerName } from '../../../shared/domain/writes/writers';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { ConditionLabel } from '../../charts/ConditionLabel';
import { useCluster } from '../../lib/cluster-context';
import { subjectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import type { Columns } from '../../ui/DataTable';
import { SourceRef } from '../../ui/SourceRef';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';

type Row = TimelineInterval & { type: string; object: string };
type ConditionsProps = Pick<SubjectTimeline, 'object' | 'conditions'>;

const renderMessage = (row: Row) => (
  <div className="message">
    <strong>{row.reason && row.message ? `${row.reason}: ` : row.reason}</strong>
    {row.message}
    <SourceRef source={row} />
  </div>
);

/** A duration that is shorter than the precision of its times would mean nothing, and is left out. */
function renderDuration(row: Row) {
  const duration = intervalDuration(row) ?? 0;
  return duration >= row.precision && <span className="nowrap">{formatDuration(duration)}</span>;
}

const assumedTime = (
  <>
    <Timestamp at={null} />
    <div className="dimmed nowrap">its order is assumed</div>
  </>
);

function renderSince({ from, age, assumed, startUnknown }: Row) {
  if (startUnknown && from !== null)
    return (
      <>
        <Timestamp at={from} />
        <div className="dimmed nowrap">or earlier</div>
      </>
    );
  const heldFor = from === null && age !== null && formatDuration(age);
  if (!assumed) return heldFor ? `${heldFor} before` : <Timestamp at={from} />;
  return (
    <>
      {assumedTime}
      {heldFor && <div className="dimmed nowrap">it had held for {heldFor}</div>}
    </>
  );
}

/** An assumed interval follows all that are dated. */
const compareStarts = (a: Row, b: Row): number =>
  Number(a.assumed ?? false) - Number(b.assumed ?? false) || (a.from ?? 0) - (b.from ?? 0);

/** An operator's three core conditions come first, in their usual order, as do those that a subject's kind lists. */
function rankCondition({ object, type }: Row): number {
  const kind = findSubjectKind(object);
  return [...(kind ? listConditionTypes(kind) : CORE_CONDITIONS.map((core) => core.type)), type].indexOf(type);
}

const LATEST_COLUMNS: Columns<Row> = {
  Condition: (row) => <ConditionLabel {...row} />,
  'Since (UTC)': renderSince,
  'Reason and message': renderMessage,
};

export function LatestConditionsPanel({ object, conditions }: ConditionsProps) {
  const rows = conditions
    .flatMap(({ type, runs: intervals }) => intervals.slice(-1).map((interval) => ({ object, type, ...interval })))
    .toSorted((a, b) => rankCondition(a) - rankCondition(b));
  return <TablePanel title="Latest conditions" rows={rows} columns={LATEST_COLUMNS} />;
}

/** A change to an assumed status is not counted as a transition, but without it the table would end in the wrong status. */
function beginsWithChange(
  { changed, unseen, assumed, status }: TimelineInterval,
  index: number,
  all: TimelineInterval[],
): boolean {
  return changed || unseen > 0 || Boolean(assumed && index > 0 && all[index - 1]?.status !== status);
}

const NO_TRANSITIONS = 'No transition was seen';
type Props = ConditionsProps & { precedingWrites?: OperatorView['before'] };

export function TransitionsPanel({ object, conditions, precedingWrites = [] }: Props) {
  const { cluster, url } = useCluster();
  const rows = conditions
    .flatMap(({ type, runs: intervals }) =>
      intervals.filter(beginsWithChange).map((interval) => ({ object, type, ...interval })),
    )
    .toSorted(compareStarts);
  const renderPrecedingWrites = ({ from }: Row) => {
    const transition = precedingWrites.find(({ at }) => at === from);
    return transition?.writes.map((write, index) => (
      <p key={index} style={{ margin: 0, fontSize: 12.5 }}>
        <strong>{formatDuration(transition.at - write.at)} before:</strong> {writerName(write)}, {write.verb}{' '}
        <AppLink href={url.href(subjectPath(cluster, write.object))}>{subjectName(write.object)}</AppLink>
      </p>
    ));
  };
  const columns: Columns<Row> = {
    Time: ({ from, assumed }) => (assumed ? assumedTime : <Timestamp at={from} />),
    Became: ({ type, status, reason, unseen }) => (
      <>
        <ConditionLabel object={object} type={type} status={status} reason={reason} />
        {unseen > 0 && <div className="dimmed">after {formatCount(unseen, 'change')} that nobody saw</div>}
      </>
    ),
    For: { numeric: true, cell: renderDuration },
    'Reason and message': renderMessage,
    'Writes just before': precedingWrites.length > 0 && renderPrecedingWrites,
  };
  let hint = `${rows.filter(({ changed }) => changed).length} in this window`;
  const assumedCount = rows.filter(({ changed, assumed }) => assumed && !changed).length;
  if (assumedCount > 0) hint += `, and ${assumedCount} without a time`;
  if (precedingWrites.length > 0) hint += '; a write just before one need not be its cause';
  return <TablePanel title="Transitions" hint={hint} rows={rows} columns={columns} emptyTitle={NO_TRANSITIONS} />;
}
