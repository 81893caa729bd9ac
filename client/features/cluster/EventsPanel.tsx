import type { OperatorView } from '../../../shared/api/responses';
import { subjectName } from '../../../shared/domain/object-keys';
import { DataTable, type Columns } from '../../ui/DataTable';
import { SourceRef } from '../../ui/SourceRef';
import { Timestamp } from '../../ui/Timestamp';
import { Panel } from '../../ui/layout/Panel';

type EventOrLogLine = OperatorView['notes'][number];

const COLUMNS: Columns<EventOrLogLine> = {
  'Time (UTC)': ({ at }) => <Timestamp at={at} />,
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
export const EventsPanel = ({ events }: { events: EventOrLogLine[] }) =>
  events.length > 0 && (
    <Panel title="Events and log lines" hint="newest first">
      <DataTable label="Events and log lines" rows={events.toReversed()} columns={COLUMNS} initialRows={10} />
    </Panel>
  );
