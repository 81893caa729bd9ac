import type { OperatorView } from '../../../shared/api/view-responses';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import type { Columns } from '../../ui/DataTable';
import { TablePanel } from '../../ui/TablePanel';
import { ObjectLink } from '../object/ObjectLink';

/** The objects that an operator names and the busiest others in its namespaces, with their writes in the zoom. */
export function RelatedObjectsPanel({ view: { related, moreInNamespaces, omittedObjects } }: { view: OperatorView }) {
  const { overview, url } = useCluster();
  if (related.length === 0) return null;
  const hasAuditLog = overview.report.signals.writeSeconds !== null;
  const columns: Columns<(typeof related)[number]> = {
    Object: ({ object }) => <ObjectLink objectKey={object} />,
    Writes: hasAuditLog && { numeric: true, cell: ({ writes }) => formatNumber(writes) },
    'Conflicts (409)': hasAuditLog && {
      numeric: true,
      cell: ({ conflicts }) => <span className={conflicts > 0 ? 'critical' : 'dimmed'}>{formatNumber(conflicts)}</span>,
    },
  };
  const hint = hasAuditLog && `most written first, in the ${url.params.zoom && !offlineData ? 'zoom' : 'whole window'}`;
  const footer = (
    <>
      {omittedObjects > 0 && <span>The operator names {formatCount(omittedObjects, 'more object')}.</span>}
      {moreInNamespaces && <span>Of the other objects in its namespaces, only the most written are listed.</span>}
    </>
  );
  return (
    <TablePanel title="Related objects" hint={hint} rows={related} columns={columns} initialRows={10} footer={footer} />
  );
}
