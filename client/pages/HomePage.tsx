import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { ClusterSummary } from '../../shared/api/responses';
import { formatRange, formatVerdict } from '../../shared/format/report-text';
import { formatCount } from '../../shared/format/words';
import { compareText } from '../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../shared/lib/name-filter';
import { ImportBox } from '../components/ImportBox';
import { DataTable, Go, LevelIcon, Panel, UrlInput, showLabel } from '../components/parts';
import { Empty, Loaded, Problem } from '../components/states';
import { call, useApi, useCan } from '../lib/api';
import { clusterPath, useView } from '../lib/view';

function FirstVisit(): ReactNode {
  const [, navigate] = useLocation();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => call('demo'),
    onSuccess: ({ cluster }) => navigate(clusterPath(cluster)),
  });
  if (!useCan('ingest')) return <Empty title="No clusters yet" />;
  return (
    <Empty title="No clusters yet">
      <p>Bring your own data above, or look at a made-up update that goes wrong.</p>
      <Button mt="sm" loading={isPending} onClick={() => mutate()}>
        Load the demo
      </Button>
      {error && <Problem>{error.message}</Problem>}
    </Empty>
  );
}

function Clusters({ clusters }: { clusters: ClusterSummary[] }): ReactNode {
  const filter = parseNameFilter(useView().params.clusters);
  const rows = clusters
    .filter(({ name, labels }) =>
      matchesNameFilter(filter, [name, ...Object.entries(labels).map((pair) => pair.join('='))].join(' ')),
    )
    .toSorted(
      (a, b) =>
        Number(b.live) - Number(a.live) ||
        Number('demo' in a.labels) - Number('demo' in b.labels) ||
        compareText(b.range.to ?? '9', a.range.to ?? '9') ||
        compareText(a.name, b.name),
    );
  if (clusters.length === 0) return <FirstVisit />;
  if (rows.length === 0) return <Empty title="No cluster matches">The filter hides all {clusters.length}.</Empty>;
  return (
    <DataTable
      label="Clusters"
      rows={rows}
      first={12}
      columns={[
        {
          title: 'Cluster',
          cell: ({ name, labels, live }) => (
            <div className="cluster">
              <Go className="strong" href={clusterPath(name)}>
                {name}
              </Go>{' '}
              {live && <span className="chip">Live</span>}
              <div className="dim small clamp">
                {Object.entries(labels)
                  .filter(([key]) => key !== 'cluster-id' && key !== 'captured')
                  .map(showLabel)
                  .join(' · ')}
              </div>
            </div>
          ),
        },
        {
          title: 'Verdict',
          cell: ({ verdict }) => (
            <div className="verdict">
              <LevelIcon level={verdict.level} />
              <span className="clamp">
                <strong>{formatVerdict(verdict)[0]}</strong>
                {verdict.headline}
              </span>
            </div>
          ),
        },
        {
          title: 'Version and time span',
          cell: ({ version, range }) => (
            <>
              <div className="when">{version ?? 'unknown'}</div>
              <div className="dim small when">{formatRange(range)}</div>
            </>
          ),
        },
      ]}
    />
  );
}

export function HomePage(): ReactNode {
  const query = useApi('clusters', {}, { every: (clusters) => Boolean(clusters?.some(({ live }) => live)) && 10_000 });
  const server = useApi('server').data;
  return (
    <div className="stack narrow">
      <title>Flapscope</title>
      <div>
        <h1>What is wrong with this cluster?</h1>
        <p className="dim">
          Flapscope finds flapping operators, missing versions and controllers that fight, and shows the lines that
          prove it.{server?.temporary && ' This server was started without --data, so it keeps nothing after it stops.'}
        </p>
      </div>
      {useCan('ingest') && <ImportBox />}
      <Panel
        title="Clusters"
        hint={query.data && formatCount(query.data.length, 'cluster')}
        tools={<UrlInput name="clusters" label="Filter clusters" placeholder="Name or label" />}
      >
        <Loaded query={query}>{(clusters) => <Clusters clusters={clusters} />}</Loaded>
      </Panel>
    </div>
  );
}
