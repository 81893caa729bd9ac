// The table of the writes to one object in the visible time, with the fields that each one changed.
import type { ObjectView } from '../../../shared/api/view-responses';
import { writerName } from '../../../shared/domain/writes/writers';
import { formatDuration, formatNumber } from '../../../shared/format/values';
import { spanContains, type Span } from '../../../shared/lib/time';
import { offlineData } from '../../lib/environment';
import type { Columns } from '../../ui/DataTable';
import { SourceRef } from '../../ui/SourceRef';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';
import { ZoomNotice } from '../cluster/ZoomNotice';
import { FieldChanges } from './FieldChanges';
import {
  countWrites,
  describeOutcome,
  formatWriteCount,
  isRefused,
  type ObjectWrite,
  type VisibleWriter,
  type WriteBucket,
} from './object-writes';
import classes from './object.module.css';

const renderTime = ({ at, delay }: ObjectWrite, followsGap: boolean) => (
  <>
    {followsGap && <div className={classes.gap}>After writes that are not listed</div>}
    <Timestamp at={at} />{' '}
    {delay !== undefined && <span className={`dimmed ${classes.secondLine}`}>+{formatDuration(delay)}</span>}
  </>
);

/** Finds the rows before which the table leaves writes out. A bucket begins with a write, which may not be listed. */
function findRowsAfterGaps(rows: ObjectWrite[], buckets: WriteBucket[]): Set<ObjectWrite | undefined> {
  const listedTimes = new Set(rows.map(({ at }) => at));
  const unlisted = buckets.filter(({ from }) => !listedTimes.has(from));
  return new Set(unlisted.map(({ from }) => rows.find(({ at }) => at > from)));
}

const renderWriter = (write: ObjectWrite) => (
  <>
    <strong className="message" title={write.user}>
      {writerName(write)}
    </strong>{' '}
    <span className={`${isRefused(write) ? 'critical' : 'dimmed'} ${classes.secondLine}`}>
      {write.verb}
      {write.subresource && ` /${write.subresource}`}, {describeOutcome(write)}
    </span>
  </>
);

const renderRefusal = ({ refusal }: ObjectWrite) =>
  refusal && (
    <div className="message" data-refusal>
      <code>{refusal.message}</code>
      {refusal.isOneOfSeveral && <div className="dimmed">One of several messages that this user got in that hour</div>}
    </div>
  );

const renderSource = (write: ObjectWrite) => (
  <>
    <SourceRef source={write} />
    <code className="source">{write.auditId}</code>
  </>
);

export function WriteHistoryPanel({ view, writers, axis }: { view: ObjectView; writers: VisibleWriter[]; axis: Span }) {
  const rows = view.writes.filter(({ at }) => spanContains(axis, at));
  const buckets = writers.flatMap((writer) => writer.buckets);
  const hasChanges = view.writes.some(({ changes }) => changes.length > 0);
  const isPartial = rows.length < countWrites(buckets);
  const rowsAfterGaps = findRowsAfterGaps(rows, isPartial ? buckets : []);
  const columns: Columns<ObjectWrite> = {
    Time: { fit: true, cell: (write) => renderTime(write, rowsAfterGaps.has(write)) },
    Writer: { width: '19%', unlabelled: true, cell: renderWriter },
    Changed: hasChanges && { unlabelled: true, cell: (write) => <FieldChanges write={write} /> },
    'The server said': rows.some(({ refusal }) => refusal) && renderRefusal,
    'Source and audit ID': { width: '28%', unlabelled: true, cell: renderSource },
  };
  let hint = formatWriteCount(buckets, axis);
  if (isPartial) hint = `${formatNumber(rows.length)} of ${hint}`;
  const footer = (
    <>
      {isPartial && (
        <span>
          Only the newest writes are listed, and the last ones of each writer that a finding names.{' '}
          {offlineData ? 'An exported file holds no more.' : 'Zoom in on an earlier time for the others.'}
        </span>
      )}
      <ZoomNotice hidden={countWrites(view.writers) - countWrites(buckets)} noun="write" />
    </>
  );
  if (!hasChanges) hint += ' · the data shows no changed fields';
  return <TablePanel title="Writes" hint={hint} rows={rows} columns={columns} initialRows={25} footer={footer} />;
}
