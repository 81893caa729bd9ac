import { sortBy } from 'es-toolkit';
import { listCountedTypes } from '../../../shared/charts/transitions';
import { ConditionLabel } from '../../charts/ConditionLabel';
import { useCluster } from '../../lib/cluster-context';
import type { Columns } from '../../ui/DataTable';
import { TablePanel } from '../../ui/TablePanel';
import { renderLength, renderMessage, renderStart } from './condition-cells';
import { listConditionRows, type ConditionHistory, type ConditionRow } from './condition-rows';

const COLUMNS: Columns<ConditionRow> = {
  Condition: { fit: true, cell: (row) => <ConditionLabel {...row} /> },
  Since: {
    fit: true,
    unlabelled: true,
    cell: (row) => (
      <>
        {renderStart(row)}
        {renderLength(row)}
      </>
    ),
  },
  'Reason and message': { unlabelled: true, cell: renderMessage },
};

/** The last status of each condition. Those that the chart shows come first, in its order. */
export function LatestConditionsPanel(history: ConditionHistory) {
  const { url } = useCluster();
  const types = listCountedTypes(history);
  const latest = listConditionRows(history).filter(({ next }) => !next);
  const rows = sortBy(latest, [({ type }) => [...types, type].indexOf(type)]);
  const hint = url.params.zoom && 'as last seen, whatever the zoom';
  return <TablePanel title="Latest conditions" hint={hint} rows={rows} columns={COLUMNS} />;
}
