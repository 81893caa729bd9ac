// What all pages of one cluster have in common: its data, its header and the evidence drawer.
import { Badge, Group, NativeSelect, Text, Title } from '@mantine/core';
import { compact, uniq } from 'es-toolkit';
import { useMemo, type ChangeEventHandler, type PropsWithChildren, type ReactNode } from 'react';
import { formatClusterVersion, formatCoverage, formatRange } from '../../../shared/format/report-text';
import { useApi } from '../../lib/api-client';
import { ClusterContext, chooseRefreshMs, useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { formatLabel } from '../../lib/label-text';
import { clusterPath, writesPath } from '../../lib/page-paths';
import { ALL_CURRENT_DATA, useUrlState } from '../../lib/url-state';
import { Banner } from '../../ui/Banner';
import { QueryResult } from '../../ui/QueryResult';
import { Tag } from '../../ui/Tag';
import { NavTabs } from '../../ui/layout/NavTabs';
import { LinkNotices } from '../captures/LinkNotices';
import { EvidenceDrawer } from '../findings/EvidenceDrawer';
import { LastImportBanner } from '../import/LastImportBanner';
import { ShareButtons } from '../share/ShareButtons';
import { ClusterMenu } from './ClusterMenu';
import { FreshnessTag } from './FreshnessTag';

/** Loads a cluster's overview for the URL's window, and then renders its children, which can call `useCluster`. */
export function ClusterProvider({ cluster, children }: PropsWithChildren<{ cluster: string }>) {
  const url = useUrlState();
  const query = useApi('overview', { cluster, ...url.window }, { refreshMs: (data) => chooseRefreshMs(data, url) });
  const context = useMemo(() => query.data && { cluster, overview: query.data }, [cluster, query.data]);
  return <QueryResult query={query}>{() => <ClusterContext value={context}>{children}</ClusterContext>}</QueryResult>;
}

const RECENT_WINDOWS = ['15m', '1h', '6h', '24h', '7d'];

function WindowSelect() {
  const { overview, url } = useCluster();
  const { from, to, revision, last = '' } = url.window;
  const isPinned = Boolean(from || to || revision);
  const options = compact([
    isPinned && { value: 'pinned', label: 'Pinned window' },
    { value: '', label: overview.live ? 'All data, live' : 'All data' },
    ...uniq(compact([...RECENT_WINDOWS, last])).map((duration) => ({ value: duration, label: `Last ${duration}` })),
  ]);
  const value = isPinned ? 'pinned' : last;
  const select: ChangeEventHandler<HTMLSelectElement> = ({ target }) =>
    url.push({ ...ALL_CURRENT_DATA, last: target.value });
  return <NativeSelect size="xs" aria-label="Window that is judged" data={options} value={value} onChange={select} />;
}

function LabelBadge({ name, value }: { name: string; value: string }) {
  // The demo's label must stand out, and the start of a cluster ID is enough to recognise it.
  const emphasis = { fw: name === 'demo' ? 700 : 500, maw: name === 'cluster-id' ? 165 : 360 };
  return (
    <Badge variant="default" radius="sm" tt="none" title={`${name}=${value}`} {...emphasis}>
      {formatLabel(name, value)}
    </Badge>
  );
}

function ClusterHeader() {
  const { cluster, overview, url } = useCluster();
  const { report } = overview;
  const tabs = [
    { path: clusterPath(cluster), title: 'Overview' },
    { path: writesPath(cluster), title: 'Writes' },
  ];
  const collectorsWithMessage = overview.collectors.filter(({ message }) => message);
  return (
    <>
      <title>{`${report.cluster.name} · Flapscope`}</title>
      <Group gap="8px 16px">
        <Group flex="1 1 480px" miw={0}>
          <Title>{report.cluster.name}</Title>
          <Tag>{formatClusterVersion(report.cluster)}</Tag>
          {overview.live && <FreshnessTag />}
          {Object.entries(report.cluster.labels).map(([name, value]) => (
            <LabelBadge key={name} name={name} value={value} />
          ))}
        </Group>
        <Group>
          <NavTabs label="Cluster" tabs={tabs} toHref={url.href} />
          {!offlineData && <WindowSelect />}
          <ShareButtons />
          {!offlineData && <ClusterMenu />}
        </Group>
        <Text c="dimmed" fz="sm" w="100%" mt={-6}>{`${formatRange(report.range)} · ${formatCoverage(report)}`}</Text>
      </Group>
      {collectorsWithMessage.map(({ name, ok, message }) => (
        <Banner key={name} level={ok ? 'info' : 'warning'}>
          <strong>{name}:</strong> {message}
        </Banner>
      ))}
    </>
  );
}

export const ClusterFrame = ({ cluster, page }: { cluster: string; page: ReactNode }) => (
  <ClusterProvider cluster={cluster}>
    <ClusterHeader />
    <LastImportBanner />
    <LinkNotices />
    {page}
    <EvidenceDrawer />
  </ClusterProvider>
);
