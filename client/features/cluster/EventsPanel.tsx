import type { OperatorView } from '../../../shared/api/view-responses';
import { subjectName } from '../../../shared/domain/object-keys';
import type { Columns } from '../../ui/DataTable';
import { SourceRef } from '../../ui/SourceRef';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';

type EventOrLogLine = OperatorView['notes'][number];

const COLUMNS: Columns<EventOrLogLine> = {
  Time: ({ at }) => <Timestamp at={at} />,
  What: (event) => (
    <>
      <strong>{event.reason}</strong> <span className="dimmed">{subjectName(event.object)}</span>
      <div className="message">{event.message}</div>
      <SourceRef source={event} />
    </>
  ),
  Times: { numeric: true, cell: ({ count }) => count },
};

/** The Kubernetes events and log lines about an operator or an object, if there are any. */
export function EventsPanel({ events }: { events: EventOrLogLine[] }) {
  if (events.length === 0) return null;
  const rows = events.toReversed();
  return <TablePanel title="Events and log lines" hint="newest first" rows={rows} columns={COLUMNS} initialRows={10} />;
}
