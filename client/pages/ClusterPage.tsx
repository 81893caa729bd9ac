import type { ReactNode } from 'react';
import { needsAttention } from '../../shared/domain/findings';
import { formatCount } from '../../shared/format/words';
import { Conditions } from '../charts/Conditions';
import { TimeFrame } from '../charts/Plot';
import { Versions } from '../charts/Versions';
import { HeartbeatSwitch, WriteRates } from '../charts/WriteRates';
import { Caveats, InputProblems } from '../components/Caveats';
import { Findings, VerdictBanner } from '../components/Findings';
import { TimeBar } from '../components/TimeBar';
import { Panel, UrlInput } from '../components/parts';
import { useCluster } from '../lib/cluster';

export function ClusterPage(): ReactNode {
  const { report } = useCluster().overview;
  const panels = [
    <Panel
      key="conditions"
      title="Conditions"
      hint={formatCount(report.operators.length, 'operator')}
      tools={<UrlInput name="operators" label="Filter operators" placeholder="Filter, such as kube-* !dns" w={210} />}
    >
      <Conditions />
    </Panel>,
    <Panel key="versions" title="Versions">
      <Versions />
    </Panel>,
    <Panel key="writes" title="Writes" hint="per manager" tools={<HeartbeatSwitch />}>
      <WriteRates />
    </Panel>,
  ];
  return (
    <>
      <VerdictBanner verdict={report.verdict} />
      <InputProblems report={report} />
      <div className="split">
        <div className="stack aside">
          <Panel
            title="Findings"
            hint={report.findings.some(needsAttention) && 'worst first; choose one to zoom to it'}
          >
            <Findings findings={report.findings} />
          </Panel>
          <Caveats report={report} />
        </div>
        <TimeFrame>
          <TimeBar />
          {/* With only an audit log, the one chart that has data comes first. */}
          {report.operators.length === 0 && report.writes > 0 ? [panels[2], panels[0], panels[1]] : panels}
        </TimeFrame>
      </div>
    </>
  );
}
