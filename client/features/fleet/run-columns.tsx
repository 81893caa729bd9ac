// The columns that a table of CI runs begins with.
import type { Fleet } from '../../../shared/api/fleet-responses';
import { SECOND, parseTime } from '../../../shared/lib/time';
import { formatLabels, listLabelPairs } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import type { Columns } from '../../ui/DataTable';
import { Timestamp } from '../../ui/Timestamp';
import type { CsvColumns } from '../../ui/buttons/CsvButton';

type ListedRun = Pick<Fleet['runs'][number], 'name' | 'at' | 'labels'>;

export const RUN_CSV_COLUMNS: CsvColumns<ListedRun> = {
  run: ({ name }) => name,
  time: ({ at }) => at,
  labels: ({ labels }) => listLabelPairs(labels).join(','),
};

export const buildRunColumns = (filterableLabels: Fleet['labels']): Columns<ListedRun> => ({
  Run: ({ name }) => (
    <AppLink href={clusterPath(name)}>
      <strong>{name}</strong>
    </AppLink>
  ),
  Ended: ({ at }) => <Timestamp at={parseTime(at)} precision={SECOND} />,
  Labels: ({ labels }) => {
    const text = formatLabels(labels, (key) => key in filterableLabels);
    return text && <span className="dimmed message">{text}</span>;
  },
});
