import { Box } from '@mantine/core';
import { formatPanelHeading } from '../../../shared/format/report-text';
import { ConditionsSection, OtherObjectsSection } from '../../charts/conditions/ConditionsSection';
import { ClusterTimeline } from '../../charts/timeline/ClusterTimeline';
import { VersionsSection } from '../../charts/versions/VersionsSection';
import { useCluster } from '../../lib/cluster-context';
import { clusterPath } from '../../lib/page-paths';
import { ClusterProvider } from '../cluster/ClusterFrame';
import { CoverageBadge } from '../cluster/CoverageBadge';
import { FreshnessTag } from '../cluster/FreshnessTag';
import { GrantNotice } from '../share/GrantNotice';
import { WriteRatesSection } from '../writes/WriteRatesSection';
import { EmbedHeader } from './EmbedHeader';
import { SummaryEmbed } from './SummaryEmbed';

function ClusterPanel({ panel }: { panel: string }) {
  const { cluster, overview, url, axis } = useCluster();
  const { title, captions } = formatPanelHeading(overview, panel, axis, url.params);

  const tag = (
    <>
      {overview.live && <FreshnessTag />}
      <CoverageBadge />
    </>
  );
  return (
    <>
      <EmbedHeader
        title={title}
        href={url.href(clusterPath(cluster), { incident: url.params.incident })}
        tag={tag}
        captions={captions}
      />
      <Box px="sm" pb="sm">
        <GrantNotice mb="xs" />
        {panel === 'summary' ? (
          <SummaryEmbed />
        ) : (
          <ClusterTimeline>
            {panel === 'conditions' && <ConditionsSection />}
            {panel === 'conditions' && <OtherObjectsSection />}
            {panel === 'versions' && <VersionsSection />}
            {panel === 'writes' && <WriteRatesSection />}
          </ClusterTimeline>
        )}
      </Box>
    </>
  );
}

/** One panel of a cluster's overview, for another site's iframe. */
export const ClusterEmbed = ({ cluster, panel }: { cluster: string; panel: string }) => (
  <ClusterProvider cluster={cluster}>
    <ClusterPanel panel={panel} />
  </ClusterProvider>
);
