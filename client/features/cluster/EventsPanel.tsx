import type { NoteList } from '../../../shared/api/view-responses';
import { isVisibleIn } from '../../../shared/charts/transitions';
import { subjectName } from '../../../shared/domain/object-keys';
import { formatNumber } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import type { Columns } from '../../ui/DataTable';
import { SourceRef } from '../../ui/SourceRef';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';
import { ZoomNotice } from './ZoomNotice';

const COLUMNS: Columns<NoteList['notes'][number]> = {
  Time: { fit: true, cell: ({ at }) => <Timestamp at={at} /> },
  What: {
    unlabelled: true,
    cell: (event) => (
      <>
        <div className="message">
          <strong>{event.reason}</strong> <span className="dimmed">{subjectName(event.object)}</span>
        </div>
        <code className="message">{event.message}</code>
        <SourceRef source={event} />
      </>
    ),
  },
  Count: { numeric: true, cell: ({ count }) => formatNumber(count) },
};

/** The Kubernetes events and log lines about an operator or an object, if there are any. */
export function EventsPanel({ notes, totalNotes, olderNotes }: NoteList) {
  const { axis } = useCluster();
  if (totalNotes === 0) return null;
  const rows = notes.filter(({ at }) => isVisibleIn(axis, at)).toReversed();
  const footer = (
    <>
      {olderNotes > 0 && (
        <span>
          {formatNumber(olderNotes)} older {olderNotes === 1 ? 'one is' : 'ones are'} not listed.{' '}
          {offlineData ? 'An exported file holds only the newest.' : 'Zoom in on an earlier time for more.'}
        </span>
      )}
      <ZoomNotice
        hidden={totalNotes - olderNotes - rows.length}
        noun="event or log line"
        plural="events and log lines"
      />
    </>
  );
  return (
    <TablePanel
      title="Events and log lines"
      hint="newest first"
      rows={rows}
      columns={COLUMNS}
      initialRows={10}
      footer={footer}
    />
  );
}
