// The first page: the form for importing data, and the list of clusters.
import { Button, EmptyState, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { formatCount } from '../../../shared/format/words';
import { callApi, useApi, useCanWrite } from '../../lib/api-client';
import { clusterPath } from '../../lib/page-paths';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { QueryResult } from '../../ui/QueryResult';
import { UrlInput } from '../../ui/UrlInput';
import { CenteredPage } from '../../ui/layout/CenteredPage';
import { Panel } from '../../ui/layout/Panel';
import { ImportForm } from '../import/ImportForm';
import { ClustersTable } from './ClustersTable';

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
  const canImport = useCanWrite('ingest');
  const filter = <UrlInput param="clusters" label="Filter clusters" placeholder="Name or label" />;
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
