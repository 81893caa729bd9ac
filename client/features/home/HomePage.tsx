// The first page: the clusters, worst first, and the form for importing data.
import { Button, EmptyState, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { compact } from 'es-toolkit';
import { useLocation } from 'wouter';
import type { ClusterSummary } from '../../../shared/api/home-responses';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { callApi, useApi, useMayChangeData } from '../../lib/api-client';
import { clusterPath } from '../../lib/page-paths';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { QueryResult } from '../../ui/QueryResult';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { Card } from '../../ui/layout/Card';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { ImportBar } from '../import/ImportBar';
import { ClusterFilters } from './ClusterFilters';
import { ClusterTable } from './ClusterTable';
import { HealthStripLegend } from './HealthStrip';
import { NO_FILTERS, compareClusters, describeClusters, filterClusters, separateCiRuns } from './cluster-list';
import classes from './home.module.css';

const LIVE_REFRESH_MS = 10_000;
const INITIAL_ROWS = 25;
const INITIAL_RUNS_BELOW_CLUSTERS = 5;
const WELCOME = {
  heading: 'What is wrong with this cluster?',
  description:
    'Flapscope finds flapping operators, missing versions and controllers that fight, and shows the lines that prove it.',
};
const LOADING = { heading: 'Clusters', description: '' };
const TEMPORARY_NOTICE = 'This server was started without --data, so it keeps nothing after it stops.';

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

/** CI runs have a table of their own below the clusters, so that a thousand of them cannot bury one real cluster. */
function ClusterTables({ shown }: { shown: ClusterSummary[] }) {
  const [clusters, runs] = separateCiRuns(shown.toSorted(compareClusters));
  const fleetLink = <AppLink href="/fleet">How often does each finding occur?</AppLink>;
  const initialRuns = clusters.length > 0 ? INITIAL_RUNS_BELOW_CLUSTERS : INITIAL_ROWS;
  return (
    <>
      {clusters.length > 0 && (
        <Card>
          <ClusterTable noun="Cluster" label="Clusters" clusters={clusters} initialRows={INITIAL_ROWS} />
        </Card>
      )}
      {runs.length > 0 && (
        <Panel title="CI runs" hint={formatCount(runs.length, 'run')} tools={fleetLink}>
          <ClusterTable key={initialRuns} noun="Run" label="CI runs" clusters={runs} initialRows={initialRuns} />
        </Panel>
      )}
    </>
  );
}

function FilteredClusters({ clusters }: { clusters: ClusterSummary[] }) {
  const url = useUrlState();
  const shown = filterClusters(clusters, url.params);
  const hiddenCount = clusters.length - shown.length;
  return (
    <>
      <ClusterFilters clusters={clusters} />
      {hiddenCount > 0 && (
        <Text c="dimmed" fz="xs">
          The filters hide {formatNumber(hiddenCount)} of {formatNumber(clusters.length)}.{' '}
          <LinkButton onClick={() => url.push(NO_FILTERS)}>Show all</LinkButton>
        </Text>
      )}
      <ClusterTables shown={shown} />
      {shown.length > 0 ? (
        <HealthStripLegend />
      ) : (
        <Card>
          <EmptyState title="No cluster matches" />
        </Card>
      )}
    </>
  );
}

export function HomePage() {
  const query = useApi('clusters', {}, { refreshMs: (data = []) => data.some(({ live }) => live) && LIVE_REFRESH_MS });
  const isTemporary = useApi('server').data?.temporary;
  const canImport = useMayChangeData({ needs: 'ingest' });
  const isEmpty = query.data?.length === 0;
  const summary = query.data ? describeClusters(query.data) : LOADING;
  const { heading, description } = isEmpty ? WELCOME : summary;
  const lines = compact([description, isTemporary && TEMPORARY_NOTICE]).map((line) => <div key={line}>{line}</div>);
  const importer = canImport && (
    <div className={classes.importer} data-compact={!isEmpty}>
      <ImportBar isCompact={!isEmpty} />
    </div>
  );
  const noClusters = (
    <Card>
      <EmptyState title="No clusters yet">{canImport && <DemoOffer />}</EmptyState>
    </Card>
  );
  return (
    <CenteredPage heading={heading} description={lines} tools={importer}>
      <QueryResult query={query}>
        {(clusters) => (isEmpty ? noClusters : <FilteredClusters clusters={clusters} />)}
      </QueryResult>
    </CenteredPage>
  );
}
