// One panel with no chrome. It still says what it is about, since nothing around it does.
import type { ReactNode } from 'react';
import { formatClusterVersion, formatCoverage, formatPanelCaveats, formatRange } from '../../shared/format/report-text';
import { formatSpan } from '../../shared/format/times';
import { formatCount } from '../../shared/format/words';
import { Conditions } from '../charts/Conditions';
import { TimeFrame } from '../charts/Plot';
import { Versions } from '../charts/Versions';
import { WriteRates } from '../charts/WriteRates';
import { ClusterData, Freshness } from '../components/ClusterFrame';
import { Findings, VerdictBanner } from '../components/Findings';
import { FleetTable, useFleet } from '../components/FleetTable';
import { Go } from '../components/parts';
import { Loaded } from '../components/states';
import { useCluster } from '../lib/cluster';
import { clusterPath } from '../lib/view';

function Embedded({ panel }: { panel: string }): ReactNode {
  const { cluster, overview, view, axis } = useCluster();
  const { report } = overview;
  return (
    <>
      <header className="pad">
        <div className="row apart">
          <h1>
            {report.cluster.name} · {panel}
          </h1>
          {overview.live && <Freshness />}
          <Go href={view.href(clusterPath(cluster))}>Open in Flapscope</Go>
        </div>
        <p className="dim small">
          {formatPanelCaveats(report.cluster, view.params)}
          {formatClusterVersion(report.cluster)} ·{' '}
          {panel !== 'summary' && axis ? formatSpan(axis) : formatRange(report.range)}
          <br />
          {formatCoverage(report)}
        </p>
      </header>
      <TimeFrame>
        {panel === 'summary' && (
          <>
            <VerdictBanner verdict={report.verdict} />
            <Findings findings={report.findings} />
          </>
        )}
        {panel === 'conditions' && <Conditions />}
        {panel === 'versions' && <Versions />}
        {panel === 'writes' && <WriteRates />}
      </TimeFrame>
    </>
  );
}

export const ClusterEmbed = ({ cluster, panel }: { cluster: string; panel: string }): ReactNode => (
  <ClusterData cluster={cluster}>
    <Embedded panel={panel} />
  </ClusterData>
);

export function FleetEmbed(): ReactNode {
  const { labels, base, sample } = Object.fromEntries(new URLSearchParams(location.search));
  return (
    <Loaded query={useFleet()}>
      {(fleet) => (
        <>
          <header className="pad">
            <div className="row apart">
              <h1>Fleet{labels && ` · ${labels}`}</h1>
              <Go href={`/fleet${location.search}`}>Open in Flapscope</Go>
            </div>
            <p className="dim small">
              {formatCount(fleet.runs.length, 'run')} ·{' '}
              {formatRange({ from: fleet.runs.find(({ at }) => at)?.at ?? null, to: fleet.runs.at(-1)?.at ?? null })}
              {base && sample && ` · ${base} → ${sample}`}
              <br />
              Shares are of the runs that could have shown the finding.
            </p>
          </header>
          <FleetTable fleet={fleet} />
        </>
      )}
    </Loaded>
  );
}
