// A cluster's first page: the verdict at the left, and the main figures and the timeline at the right.
import { useDeferredValue } from 'react';
import type { BriefReport } from '../../../shared/domain/report';
import { ConditionsSection, OtherObjectsSection } from '../../charts/conditions/ConditionsSection';
import { ContextSection } from '../../charts/context/ContextSection';
import { ClusterTimeline } from '../../charts/timeline/ClusterTimeline';
import { VersionsSection } from '../../charts/versions/VersionsSection';
import { useCluster } from '../../lib/cluster-context';
import { FilterField } from '../../ui/FilterField';
import { CapturesPanel } from '../captures/CapturesPanel';
import { FindingsLayout } from '../findings/FindingsLayout';
import { FindingsPanel } from '../findings/FindingsPanel';
import { Verdict } from '../incidents/Verdict';
import { NotesPanel } from '../notes/NotesPanel';
import { WriteRatesSection } from '../writes/WriteRatesSection';
import { AboutDataPanel } from './AboutDataPanel';
import { HealthFigures } from './HealthFigures';
import { InputNotices } from './InputNotices';
import classes from './cluster.module.css';

function OtherFindingsPanel({ report: { findings, incidents } }: { report: BriefReport }) {
  const inIncidents = new Set(incidents.flatMap((incident) => incident.findings));
  const others = findings.filter(({ id }) => !inIncidents.has(id));
  return (
    others.length > 0 && (
      <FindingsPanel title={incidents.length > 0 ? 'Other findings' : 'Findings'} findings={others} />
    )
  );
}

/** They stand at the foot of the page, so they are drawn after the rest. */
function DataPanels({ report }: { report: BriefReport }) {
  const isDue = useDeferredValue(true, false);
  return (
    isDue && (
      <div className={classes.dataPanels}>
        <CapturesPanel />
        <AboutDataPanel report={report} />
      </div>
    )
  );
}

export function OverviewPage() {
  const { overview, openIncident } = useCluster();
  const { report, operators } = overview;
  const writeRates = <WriteRatesSection incident={openIncident} />;
  // With only an audit log, the one section that has data comes first.
  const hasOnlyWrites = operators.length === 0 && report.writes > 0;
  const names = operators.map(({ name }) => ({ value: name }));
  const filter = names.length > 0 && (
    <FilterField param="operators" label="Filter operators" placeholder="Filter operators" options={names} />
  );
  const sidePanels = (
    <>
      <Verdict>
        <NotesPanel />
      </Verdict>
      <OtherFindingsPanel report={report} />
    </>
  );
  return (
    <>
      <InputNotices report={report} />
      <FindingsLayout sidePanels={sidePanels}>
        <HealthFigures />
        <ClusterTimeline tools={filter} marksStart>
          {hasOnlyWrites && writeRates}
          <ConditionsSection />
          <VersionsSection />
          {!hasOnlyWrites && writeRates}
          <OtherObjectsSection />
          <ContextSection />
        </ClusterTimeline>
        <DataPanels report={report} />
      </FindingsLayout>
    </>
  );
}
