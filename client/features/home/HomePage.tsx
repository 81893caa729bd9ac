// The first page: the form for importing data, and the list of clusters.
import { Button, EmptyState, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import { formatRange, formatVerdict } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { compareText } from '../../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../../shared/lib/name-filter';
import { callApi, useApi, useMayChangeData } from '../../lib/api-client';
import { formatLabels, listLabelPairs } from '../../lib/label-text';
import { clusterPath } from '../../lib/page-paths';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { DataTable, type Columns } from '../../ui/DataTable';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { LevelIcon } from '../../ui/LevelIcon';
import { QueryResult } from '../../ui/QueryResult';
import { Tag } from '../../ui/Tag';
import { UrlParamInput } from '../../ui/UrlParamInput';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { ImportForm } from '../import/ImportForm';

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
        {formatLabels(labels, (key) => key !== 'cluster-id' && key !== 'captured')}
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
function ClustersTable({ clusters }: { clusters: ClusterSummary[] }) {
  const filter = parseNameFilter(useUrlState().params.clusters);
  const toSearchText = ({ name, labels }: ClusterSummary): string => [name, ...listLabelPairs(labels)].join(' ');
  const rows = clusters.filter((cluster) => matchesNameFilter(filter, toSearchText(cluster)));
  if (rows.length === 0)
    return <EmptyState title="No cluster matches" description={`The filter hides all ${clusters.length}.`} />;
  return <DataTable label="Clusters" rows={rows.toSorted(compareClusters)} columns={COLUMNS} initialRows={12} />;
}

const LIVE_REFRESH_MS = 10_000;
const INTRODUCTION =
  'Flapscope finds flapping operators, missing versions and controllers that fight, and shows the lines that prove it.';
const TEMPORARY_NOTICE = ' This server was started without --data, so it keeps nothing after it stops.';

function DemoOffer() {
  const [, navigate] = useLocation();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => callApi('demo'),
    onSuccess: ({ cluster }) => navigate(clusterPath(cluster)),
  });
  return (
    <>
      <Text c="dimmed">Bring your own data above, or look at a made-up update that goes wrong.</Text>
      <Button variant="filled" size="sm" mt={4} loading={isPending} onClick={() => mutate()}>
        Load the demo
      </Button>
      <ErrorBanner error={error} />
    </>
  );
}

export function HomePage() {
  const query = useApi('clusters', {}, { refreshMs: (data = []) => data.some(({ live }) => live) && LIVE_REFRESH_MS });
  const description = INTRODUCTION + (useApi('server').data?.temporary ? TEMPORARY_NOTICE : '');
  const canImport = useMayChangeData({ needs: 'ingest' });
  const filter = <UrlParamInput param="clusters" label="Filter clusters" placeholder="Name or label" />;
  const noClusters = <EmptyState title="No clusters yet">{canImport && <DemoOffer />}</EmptyState>;
  return (
    <CenteredPage heading="What is wrong with this cluster?" description={description}>
      {canImport && <ImportForm />}
      <Panel title="Clusters" hint={query.data && formatCount(query.data.length, 'cluster')} tools={filter}>
        <QueryResult query={query}>
          {(clusters) => (clusters.length > 0 ? <ClustersTable clusters={clusters} /> : noClusters)}
        </QueryResult>
      </Panel>
    </CenteredPage>
  );
}
