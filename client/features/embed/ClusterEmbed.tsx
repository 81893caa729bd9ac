import {
  formatClusterVersion,
  formatCoverage,
  formatPanelCaveats,
  formatRange,
} from '../../../shared/format/report-text';
import { formatSpan } from '../../../shared/format/values';
import { ConditionsChart } from '../../charts/ConditionsChart';
import { TimeFrame } from '../../charts/TimeFrame';
import { VersionsChart } from '../../charts/VersionsChart';
import { WriteRatesChart } from '../../charts/WriteRatesChart';
import { useCluster } from '../../lib/cluster-context';
import { clusterPath } from '../../lib/page-paths';
import { ClusterProvider } from '../cluster/ClusterFrame';
import { FreshnessTag } from '../cluster/FreshnessTag';
import { FindingList } from '../findings/FindingList';
import { VerdictBanner } from '../findings/VerdictBanner';
import { EmbedHeader } from './EmbedHeader';

function ClusterPanel({ panel }: { panel: string }) {
  const { cluster, overview, url, axis } = useCluster();
  const { report } = overview;
  const caveats = formatPanelCaveats(report.cluster, url.params);
  const time = panel !== 'summary' && axis ? formatSpan(axis) : formatRange(report.range);
  const captions = [`${caveats}${formatClusterVersion(report.cluster)} · ${time}`, formatCoverage(report)];
  const title = `${report.cluster.name} · ${panel}`;
  const tag = overview.live && <FreshnessTag />;
  return (
    <>
      <EmbedHeader title={title} href={url.href(clusterPath(cluster))} tag={tag} captions={captions} />
      <TimeFrame>
        {panel === 'summary' && <VerdictBanner verdict={report.verdict} mx="sm" p="11px 14px" />}
        {panel === 'summary' && <FindingList findings={report.findings} />}
        {panel === 'conditions' && <ConditionsChart />}
        {panel === 'versions' && <VersionsChart />}
        {panel === 'writes' && <WriteRatesChart />}
      </TimeFrame>
    </>
  );
}

/** One panel of a cluster's overview, for another site's iframe. */
export const ClusterEmbed = ({ cluster, panel }: { cluster: string; panel: string }) => (
  <ClusterProvider cluster={cluster}>
    <ClusterPanel panel={panel} />
  </ClusterProvider>
);
