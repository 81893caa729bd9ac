// The table of every change of an operator's or another object's conditions in the visible time.
import { compact, partition, sortBy } from 'es-toolkit';
import type { OperatorView } from '../../../shared/api/view-responses';
import { countTransitions, isVisibleIn, listCountedTypes } from '../../../shared/charts/transitions';
import { formatCount, formatList } from '../../../shared/format/values';
import { ConditionLabel } from '../../charts/ConditionLabel';
import { useCluster } from '../../lib/cluster-context';
import type { Columns } from '../../ui/DataTable';
import { TablePanel } from '../../ui/TablePanel';
import { ZoomNotice } from '../cluster/ZoomNotice';
import { PrecedingWrites, explainPrecedingWrites } from './PrecedingWrites';
import { renderLength, renderMessage, renderStart } from './condition-cells';
import { listConditionRows, type ConditionHistory, type ConditionRow } from './condition-rows';
import classes from './operator.module.css';

const INITIAL_ROWS = 25;

/** A change to an assumed status is not counted as a transition, but without it the table would end in the wrong status. */
const beginsWithChange = ({ changed, unseen, assumed, status, previous }: ConditionRow): boolean =>
  changed || unseen > 0 || Boolean(assumed && previous && previous.status !== status);

/** Why a row is not in the number of transitions, which is that of the chart. Undefined if it is. */
function explainUncounted(row: ConditionRow): string | undefined {
  if (!listCountedTypes(row).includes(row.type)) return 'of another condition';
  if (row.changed) return undefined;
  return row.assumed ? 'without a time' : 'that no source shows';
}

function describeUncounted(rows: ConditionRow[]): string | undefined {
  const reasons = compact(rows.map(explainUncounted));
  const counts = [...new Set(reasons)].map(
    (reason) => `${formatCount(reasons.filter((other) => other === reason).length, 'change')} ${reason}`,
  );
  return counts.length > 0 ? `Listed but not counted: ${formatList(counts)}.` : undefined;
}

const renderStatus = (row: ConditionRow) => (
  <div className={classes.status}>
    <ConditionLabel {...row} />
    {renderLength(row)}
    {row.unseen > 0 && <div className="dimmed">after {formatCount(row.unseen, 'change')} that nobody saw</div>}
    {explainUncounted(row) && <div className="dimmed">not counted</div>}
  </div>
);

/** Only an operator has a `view`. `isViewStale` says that it is still that of another zoom or window. */
type Props = ConditionHistory & { view?: OperatorView; isViewStale?: boolean };

export function TransitionsPanel({ view, isViewStale = false, ...history }: Props) {
  const { overview, axis } = useCluster();
  const changes = listConditionRows(history).filter(beginsWithChange);
  const [visible, hidden] = partition(changes, ({ from }) => isVisibleIn(axis, from));
  // An assumed interval follows all that are dated.
  const rows = sortBy(visible, [({ assumed }) => Number(assumed ?? false), ({ from }) => from ?? 0]);
  const hasAuditLog = overview.coverage.writes.length > 0;
  const showsWrites = view !== undefined && hasAuditLog && view.related.length > 0;
  const columns: Columns<ConditionRow> = {
    Time: { fit: true, cell: renderStart },
    Became: { fit: true, unlabelled: true, cell: renderStatus },
    'Reason and message': { unlabelled: true, cell: renderMessage },
    'Writes just before': showsWrites && {
      width: '25%',
      cell: (row) => <PrecedingWrites transition={row} before={view.before} isStale={isViewStale} />,
    },
  };
  const uncounted = describeUncounted(rows);
  const footer = (
    <>
      {changes.length === 0 && <span>No transition was seen in this window.</span>}
      <ZoomNotice hidden={hidden.length} noun="change" />
      {uncounted && <span>{uncounted}</span>}
      {view && hasAuditLog && rows.length > 0 && <span>{explainPrecedingWrites(view)}</span>}
    </>
  );
  const hint = changes.length > 0 && formatCount(countTransitions(history, axis), 'transition');
  return (
    <TablePanel
      title="Transitions"
      hint={hint}
      rows={rows}
      columns={columns}
      initialRows={INITIAL_ROWS}
      footer={footer}
    />
  );
}
