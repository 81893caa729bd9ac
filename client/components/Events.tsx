import type { ReactNode } from 'react';
import type { OperatorView } from '../../shared/api/responses';
import { subjectName } from '../../shared/domain/object-keys';
import { DataTable, Panel, When, Where } from './parts';

export function Events({ notes }: { notes: OperatorView['notes'] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Panel title="Events and log lines" hint="newest first">
      <DataTable
        label="Events and log lines"
        rows={notes.toReversed()}
        first={10}
        columns={[
          { title: 'Time (UTC)', cell: ({ at }) => <When at={at} /> },
          {
            title: 'What',
            cell: ({ reason, object, message, ...source }) => (
              <>
                <strong>{reason}</strong> <span className="dim">{subjectName(object)}</span>
                <div className="message">{message}</div>
                <Where {...source} />
              </>
            ),
          },
          { title: 'Times', numeric: true, cell: ({ count }) => count },
        ]}
      />
    </Panel>
  );
}
