// A cluster's first page: the verdict, the findings and the three timelines.
import type { Report } from '../../../shared/domain/report';
import { needsAttention } from '../../../shared/domain/report-helpers';
import { listInputProblems } from '../../../shared/format/report-text';
import { formatCount } from '../../../shared/format/values';
import { ConditionsChart } from '../../charts/ConditionsChart';
import { VersionsChart } from '../../charts/VersionsChart';
import { useCluster } from '../../lib/cluster-context';
import { Banner } from '../../ui/Banner';
import { UrlParamInput } from '../../ui/UrlParamInput';
import { Panel } from '../../ui/layout/Panel';
import { CapturesPanel } from '../captures/CapturesPanel';
import { FindingsLayout } from '../findings/FindingsLayout';
import { VerdictBanner } from '../findings/VerdictBanner';
import { WriteRatesPanel } from '../writes/WriteRatesPanel';
import { AboutDataPanel } from './AboutDataPanel';
import { TimeBar } from './TimeBar';

const MAX_LISTED_PROBLEMS = 200;
const FILTER_PLACEHOLDER = 'Filter, such as kube-* !dns';

/** Input that could not be read is reported next to the verdict, where nobody can miss it. */
function InputProblemsBanner({ report }: { report: Report }) {
  const problems = listInputProblems(report.inputs);
  if (problems.length === 0) return null;
  return (
    <Banner level="warning">
      <details>
        <summary>
          Some input could not be read ({formatCount(problems.length, 'problem')}). The verdict is about the rest.
        </summary>
        {problems.slice(0, MAX_LISTED_PROBLEMS).join('\n')}
      </details>
    </Banner>
  );
}

export function OverviewPage() {
  const { report } = useCluster().overview;
  // With only an audit log, the one chart that has data comes first.
  const hasOnlyWrites = report.operators.length === 0 && report.writes > 0;
  const filter = <UrlParamInput param="operators" label="Filter operators" placeholder={FILTER_PLACEHOLDER} w={210} />;
  const findingsHint = report.findings.some(needsAttention) && 'worst first; choose one to zoom to it';
  const sidePanels = (
    <>
      <CapturesPanel />
      <AboutDataPanel report={report} />
    </>
  );
  return (
    <>
      <VerdictBanner verdict={report.verdict} p="11px 14px" fz={15} />
      <InputProblemsBanner report={report} />
      <FindingsLayout findings={report.findings} hint={findingsHint} sidePanels={sidePanels}>
        <TimeBar />
        {hasOnlyWrites && <WriteRatesPanel title="Writes" />}
        <Panel title="Conditions" hint={formatCount(report.operators.length, 'operator')} tools={filter}>
          <ConditionsChart />
        </Panel>
        <Panel title="Versions">
          <VersionsChart />
        </Panel>
        {!hasOnlyWrites && <WriteRatesPanel title="Writes" />}
      </FindingsLayout>
    </>
  );
}
