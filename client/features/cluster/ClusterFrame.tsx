// What all pages of one cluster have in common: its data, its header and the evidence drawer.
import { Badge, Group, NativeSelect, Text, Title } from '@mantine/core';
import { compact, uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { formatClusterVersion, formatCoverage, formatRange } from '../../../shared/format/report-text';
import { useCanWrite } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { formatLabel } from '../../lib/label-text';
import { clusterPath, writesPath } from '../../lib/page-paths';
import { Banner } from '../../ui/Banner';
import { Tag } from '../../ui/Tag';
import { DialogButton } from '../../ui/buttons/DialogButton';
import { NavTabs } from '../../ui/layout/NavTabs';
import { EvidenceDrawer } from '../findings/EvidenceDrawer';
import { ImportForm } from '../import/ImportForm';
import { ShareButtons } from '../share/ShareButtons';
import { ClusterProvider } from './ClusterProvider';
import { FreshnessTag } from './FreshnessTag';
import { SettingsForm } from './SettingsForm';

const RECENT_WINDOWS = ['15m', '1h', '6h', '24h', '7d'];

function WindowSelect(): ReactNode {
  const { overview, url } = useCluster();
  const { from, to, last = '' } = url.window;
  const isPinned = Boolean(from || to);
  const options = compact([
    isPinned && { value: 'pinned', label: 'Pinned window' },
    { value: '', label: overview.live ? 'All data, live' : 'All data' },
    ...uniq(compact([...RECENT_WINDOWS, last])).map((value) => ({ value, label: `Last ${value}` })),
  ]);
  return (
    <NativeSelect
      size="xs"
      aria-label="Window that is judged"
      data={options}
      value={isPinned ? 'pinned' : last}
      onChange={({ target }) => url.push({ from: undefined, to: undefined, zoom: undefined, last: target.value })}
    />
  );
}

function LabelBadge({ name, value }: { name: string; value: string }): ReactNode {
  // The demo's label must stand out, and the start of a cluster ID is enough to recognise it.
  const emphasis = { fw: name === 'demo' ? 700 : 500, maw: name === 'cluster-id' ? 165 : 360 };
  return (
    <Badge variant="default" radius="sm" tt="none" title={`${name}=${value}`} {...emphasis}>
      {formatLabel(name, value)}
    </Badge>
  );
}

function ClusterHeader(): ReactNode {
  const { cluster, overview, url } = useCluster();
  const { report } = overview;
  const canImport = useCanWrite('ingest');
  const canAdminister = useCanWrite('admin');
  const tabs = [
    { path: clusterPath(cluster), title: 'Overview' },
    { path: writesPath(cluster), title: 'Writes' },
  ];
  const failedCollectors = overview.collectors.filter(({ ok }) => !ok);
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
          {canImport && (
            <DialogButton
              label="Add data"
              size="1000px"
              render={(close) => <ImportForm cluster={cluster} onDone={close} />}
            />
          )}
          {canAdminister && (
            <DialogButton label="Settings" size="md" render={(close) => <SettingsForm onDone={close} />} />
          )}
          <ShareButtons />
        </Group>
        <Text c="dimmed" fz="sm" w="100%" mt={-6}>{`${formatRange(report.range)} · ${formatCoverage(report)}`}</Text>
      </Group>
      {failedCollectors.map(({ name, message }) => (
        <Banner key={name} level="warning">
          <strong>{name}:</strong> {message}
        </Banner>
      ))}
    </>
  );
}

export const ClusterFrame = ({ cluster, page }: { cluster: string; page: ReactNode }): ReactNode => (
  <ClusterProvider cluster={cluster}>
    <ClusterHeader />
    {page}
    <EvidenceDrawer />
  </ClusterProvider>
);
