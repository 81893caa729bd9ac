import { writerName } from '../../../shared/domain/writes/writers';
import { formatDuration, formatNumber } from '../../../shared/format/values';
import { spanContains } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import type { Columns } from '../../ui/DataTable';
import { SourceRef } from '../../ui/SourceRef';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';
import { describeOutcome, isRefused, type ObjectWrite } from './object-writes';

const VALUE_STYLE = { padding: '0 3px', borderRadius: 3, textDecoration: 'none' };

const renderChanges = ({ changes }: ObjectWrite) =>
  changes.map(({ field, before, after }, index) => (
    <div key={index} className="message" data-change>
      <code>{field}</code> <del style={{ ...VALUE_STYLE, background: 'var(--missing)' }}>{before}</del> →{' '}
      <ins style={{ ...VALUE_STYLE, background: 'var(--target)' }}>{after}</ins>
    </div>
  ));

const renderRefusal = ({ refusal }: ObjectWrite) =>
  refusal && (
    <div className="message" data-refusal>
      {refusal.message}
      {refusal.isOneOfSeveral && <div className="dimmed">One of several messages that this user got in that hour</div>}
    </div>
  );

/** The table of the writes to one object in the time that the chart shows. `hasOlder` says that the API left some out. */
export function WriteHistoryPanel({ writes, hasOlder }: { writes: ObjectWrite[]; hasOlder: boolean }) {
  const { axis } = useCluster();
  const rows = writes.filter(({ at }) => !axis || spanContains(axis, at));
  const hasChanges = writes.some(({ changes }) => changes.length > 0);
  const columns: Columns<ObjectWrite> = {
    Time: ({ at, delay }) => (
      <>
        <Timestamp at={at} />
        {delay !== undefined && <div className="dimmed">+{formatDuration(delay)}</div>}
      </>
    ),
    Writer: (write) => (
      <>
        <strong title={write.user}>{writerName(write)}</strong>
        <div className={isRefused(write) ? 'critical nowrap' : 'dimmed'}>
          {write.verb}
          {write.subresource && ` /${write.subresource}`}, {describeOutcome(write)}
        </div>
      </>
    ),
    Changed: hasChanges && renderChanges,
    'The server said': writes.some(({ refusal }) => refusal) && renderRefusal,
    'Source and audit ID': (write) => (
      <>
        <SourceRef source={write} />
        <code className="source">{write.auditId}</code>
      </>
    ),
  };
  let hint = `${formatNumber(rows.length)} on the axis`;
  if (hasOlder) hint += `, of the newest ${formatNumber(writes.length)}; judge an earlier window to see older ones`;
  if (!hasChanges) hint += '; the data shows no changed fields';
  return <TablePanel title="Writes" hint={hint} rows={rows} columns={columns} initialRows={25} />;
}
