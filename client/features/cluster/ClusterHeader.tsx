import { Title } from '@mantine/core';
import { formatClusterVersion } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { formatLabel } from '../../lib/label-text';
import { clusterPath, writesPath } from '../../lib/page-paths';
import { Tag } from '../../ui/Tag';
import { NavTabs } from '../../ui/layout/NavTabs';
import { ShareButtons } from '../share/ShareButtons';
import { TimeControl } from '../time/TimeControl';
import { ClusterMenu } from './ClusterMenu';
import { CoverageBadge } from './CoverageBadge';
import { FreshnessTag } from './FreshnessTag';
import classes from './cluster.module.css';

/** The cluster's name and what its data covers, and the controls that all its pages have. */
export function ClusterHeader() {
  const { cluster, overview, url } = useCluster();
  const { name, labels, version, target } = overview.report.cluster;
  const tabs = [
    { path: clusterPath(cluster), title: 'Overview' },
    { path: writesPath(cluster), title: 'Writes' },
  ];
  return (
    <div className={classes.header}>
      <title>{`${name} · Flapscope`}</title>
      <div className={classes.identity}>
        <Title fz={18}>{name}</Title>
        {overview.live && <FreshnessTag />}
        {(version ?? target) && <Tag>{formatClusterVersion(overview.report.cluster)}</Tag>}
        {labels.demo !== undefined && <Tag level="info">{formatLabel('demo', labels.demo)}</Tag>}
        <CoverageBadge />
      </div>
      <div className={classes.controls}>
        <NavTabs label="Cluster" tabs={tabs} toHref={url.href} isSegmented />
        <TimeControl />
        <ShareButtons />
        {!offlineData && <ClusterMenu />}
      </div>
    </div>
  );
}
