import { EmptyState, Text } from '@mantine/core';
import { omit } from 'es-toolkit';
import type { ClusterSummary } from '../../../shared/api/responses';
import { formatRange, formatVerdict } from '../../../shared/format/report-text';
import { compareText } from '../../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../../shared/lib/name-filter';
import { formatLabels, listLabelPairs } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { LevelIcon } from '../../ui/LevelIcon';
import { Tag } from '../../ui/Tag';

/** A cluster whose data has no times is sorted as if it were the newest. */
const END_OF_TIME = '9999';

const COLUMNS: Columns<ClusterSummary> = {
  Cluster: ({ name, labels, live }) => (
    <div style={{ width: 240, overflowWrap: 'anywhere' }}>
      <AppLink href={clusterPath(name)}>
        <strong>{name}</strong>
      </AppLink>{' '}
      {live && <Tag>Live</Tag>}
      <Text c="dimmed" fz="xs" lineClamp={2}>
        {formatLabels(omit(labels, ['cluster-id', 'captured']))}
      </Text>
    </div>
  ),
  Verdict: ({ verdict }) => (
    <div style={{ display: 'flex', gap: 8, minWidth: 280 }}>
      <LevelIcon level={verdict.level} mt={2} />
      <Text lineClamp={2}>
        <strong>{formatVerdict(verdict)[0]}</strong>
        {verdict.headline}
      </Text>
    </div>
  ),
  'Version and time span': ({ version, range }) => (
    <div className="nowrap">
      {version ?? 'unknown'}
      <div className="dimmed" style={{ fontSize: 12.5 }}>
        {formatRange(range)}
      </div>
    </div>
  ),
};

/** Live clusters come first and the demo's come last. Otherwise the newest data comes first. */
const compareClusters = (a: ClusterSummary, b: ClusterSummary): number =>
  Number(b.live) - Number(a.live) ||
  Number('demo' in a.labels) - Number('demo' in b.labels) ||
  compareText(b.range.to ?? END_OF_TIME, a.range.to ?? END_OF_TIME) ||
  compareText(a.name, b.name);

/** The clusters whose name or labels match the URL's filter, each with its verdict. */
export function ClustersTable({ clusters }: { clusters: ClusterSummary[] }) {
  const filter = parseNameFilter(useUrlState().params.clusters);
  const toSearchText = ({ name, labels }: ClusterSummary): string => [name, ...listLabelPairs(labels)].join(' ');
  const rows = clusters.filter((cluster) => matchesNameFilter(filter, toSearchText(cluster)));
  if (rows.length === 0)
    return <EmptyState title="No cluster matches" description={`The filter hides all ${clusters.length}.`} />;
  return <DataTable label="Clusters" rows={rows.toSorted(compareClusters)} columns={COLUMNS} initialRows={12} />;
}
