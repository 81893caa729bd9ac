// The conditions of one operator or other object, each in a row of its own.
import { useMemo } from 'react';
import type { SubjectTimeline } from '../../../shared/api/overview-responses';
import { findDataExtent } from '../../../shared/charts/chart-rows';
import { buildRowPerCondition } from '../../../shared/charts/status-rows';
import { countTransitions } from '../../../shared/charts/transitions';
import { operatorKey } from '../../../shared/domain/object-keys';
import { formatCount } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { LaneLegend } from '../lanes/LaneLegend';
import { LaneRows } from '../lanes/LaneRows';
import { StateHeading } from '../lanes/RowStateText';
import { TimelineSection } from '../timeline/TimelineSection';

export function SubjectConditionsSection({
  timeline: { object, conditions },
}: {
  timeline: Pick<SubjectTimeline, 'object' | 'conditions'>;
}) {
  const { overview, axis } = useCluster();
  const rows = useMemo(
    () => buildRowPerCondition({ object, conditions }, findDataExtent(overview)),
    [object, conditions, overview],
  );
  if (rows.length === 0) return null;
  const hint = formatCount(countTransitions({ object, conditions }, axis), 'transition');
  return (
    <TimelineSection title="Conditions" hint={hint} legend={<LaneLegend rows={rows} />} sideHeading={<StateHeading />}>
      <LaneRows rows={rows} identify={({ name }) => ({ 'data-condition': name })} />
    </TimelineSection>
  );
}

export function OperatorConditionsSection({ name }: { name: string }) {
  const operator = useCluster().overview.operators.find((candidate) => candidate.name === name);
  return (
    operator && <SubjectConditionsSection timeline={{ object: operatorKey(name), conditions: operator.conditions }} />
  );
}
