// The ClusterVersion's updates, and the version that each operator reported.
import { compact } from 'es-toolkit';
import type { ChartRow } from '../../../shared/charts/chart-rows';
import { buildClusterVersionRow, buildVersionRow, buildVersionSection } from '../../../shared/charts/version-section';
import { compareText } from '../../../shared/lib/lists';
import { matchesNameFilter, parseNameFilter } from '../../../shared/lib/name-filter';
import { useCluster } from '../../lib/cluster-context';
import { operatorPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { LaneRows } from '../lanes/LaneRows';
import { StateHeading } from '../lanes/RowStateText';
import classes from '../lanes/lanes.module.css';
import { TimelineNotice, TimelineSection } from '../timeline/TimelineSection';

const identifyRow = ({ name }: ChartRow) => ({ 'data-version-of': name });

function OperatorNames({ names, lead }: { names: string[]; lead?: string }) {
  const { cluster, url } = useCluster();
  return (
    <TimelineNotice>
      <div className={classes.names}>
        {lead}
        {names.toSorted(compareText).map((name) => (
          <AppLink key={name} href={url.href(operatorPath(cluster, name))}>
            {name}
          </AppLink>
        ))}
      </div>
    </TimelineNotice>
  );
}

const renderNames = (rows: ChartRow[]) => <OperatorNames names={rows.map(({ name }) => name)} />;

export function VersionsSection() {
  const { overview, url, axis, openIncident } = useCluster();
  const filter = parseNameFilter(url.params.operators);
  const operators = overview.operators.filter(({ name }) => matchesNameFilter(filter, name));
  const { rows, progress, notShown } = buildVersionSection(overview, operators, axis);
  const shownCount = operators.length - notShown.length;
  return (
    <TimelineSection title="Versions" hint={progress} sideHeading={rows.length > 0 && <StateHeading />}>
      <LaneRows rows={rows} incident={openIncident} identify={identifyRow} renderFolded={renderNames} />
      {shownCount > 0 && notShown.length > 0 && (
        <OperatorNames lead="No source shows the version of:" names={notShown} />
      )}
      {shownCount === 0 && (
        <TimelineNotice>
          {operators.length === 0 && overview.operators.length > 0
            ? 'No operator matches the filter.'
            : "No source shows the operators' versions in this window."}
        </TimelineNotice>
      )}
    </TimelineSection>
  );
}

/** One operator's versions under those of the cluster. */
export function OperatorVersionsSection({ name }: { name: string }) {
  const { overview } = useCluster();
  const operator = overview.operators.find((candidate) => candidate.name === name);
  const ownRow = operator && operator.versions.length > 0 && buildVersionRow(overview, operator);
  const rows = compact([ownRow && buildClusterVersionRow(overview), ownRow]);
  return (
    <TimelineSection title="Versions" sideHeading={ownRow && <StateHeading />}>
      <LaneRows rows={rows} identify={identifyRow} />
      {!ownRow && <TimelineNotice>No source shows its version in this window.</TimelineNotice>}
    </TimelineSection>
  );
}
