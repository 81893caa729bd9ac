// The cluster's operators, after the objects of the open incident, and its other nodes, pools and objects.
import { useMemo } from 'react';
import type { ChartRow } from '../../../shared/charts/chart-rows';
import { buildConditionRows, buildOtherObjectRows } from '../../../shared/charts/condition-sections';
import { findInstallEnd } from '../../../shared/charts/time-axis';
import { operatorKey } from '../../../shared/domain/object-keys';
import { formatCount, formatNumber } from '../../../shared/format/values';
import { matchesNameFilter, parseNameFilter } from '../../../shared/lib/name-filter';
import { useCluster } from '../../lib/cluster-context';
import { LaneLegend } from '../lanes/LaneLegend';
import { LaneRows } from '../lanes/LaneRows';
import { StateHeading } from '../lanes/RowStateText';
import { TimelineNotice, TimelineSection } from '../timeline/TimelineSection';

const identifyRow = ({ name, object }: ChartRow) =>
  object === operatorKey(name) ? { 'data-operator': name } : { 'data-object': object };

export function ConditionsSection() {
  const { overview, url, axis, openIncident } = useCluster();
  const filterText = url.params.operators;
  const rows = useMemo(
    () => buildConditionRows(overview, openIncident, filterText),
    [overview, openIncident, filterText],
  );
  const filter = parseNameFilter(filterText);
  const total = overview.operators.length;
  const matching = overview.operators.filter(({ name }) => matchesNameFilter(filter, name)).length;
  const installEnd = findInstallEnd(overview);
  const showsInstall = axis && installEnd !== null && installEnd > axis.from && matching > 0;
  const hint = `${matching < total ? `${formatNumber(matching)} of ` : ''}${formatCount(total, 'operator')}`;
  return (
    <TimelineSection
      title="Conditions"
      hint={hint}
      legend={rows.length > 0 && <LaneLegend rows={rows} />}
      sideHeading={rows.length > 0 && <StateHeading />}
    >
      {showsInstall && (
        <TimelineNotice>
          Until the install is done, it is normal for operators to be unavailable or degraded.
        </TimelineNotice>
      )}
      <LaneRows rows={rows} incident={openIncident} identify={identifyRow} />
      {total === 0 && (
        <TimelineNotice>
          No operator conditions are in this window. To see outages and flapping, add the output of{' '}
          <code>oc get clusteroperators,clusterversion -o json</code>.
        </TimelineNotice>
      )}
      {total > 0 && matching === 0 && <TimelineNotice>No operator matches the filter.</TimelineNotice>}
    </TimelineSection>
  );
}

export function OtherObjectsSection() {
  const { overview, openIncident } = useCluster();
  const rows = useMemo(() => buildOtherObjectRows(overview, openIncident), [overview, openIncident]);
  if (rows.length === 0) return null;
  return (
    <TimelineSection title="Nodes, pools and other objects" sideHeading={<StateHeading />}>
      <LaneRows rows={rows} identify={identifyRow} />
    </TimelineSection>
  );
}
