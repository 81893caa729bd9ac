import { buildContextSection } from '../../../shared/charts/context-section';
import { useCluster } from '../../lib/cluster-context';
import { LaneRows } from '../lanes/LaneRows';
import { TimelineNotice, TimelineSection } from '../timeline/TimelineSection';

/** Reboots, firing alerts, disruption and failed tests, if the data has any. */
export function ContextSection() {
  const { overview, axis } = useCluster();
  if (!axis || overview.context.length === 0) return null;
  const { rows, outside } = buildContextSection(overview, axis);
  return (
    <TimelineSection title="What else was happening">
      <LaneRows rows={rows} identify={({ name }) => ({ 'data-context': name })} />
      {outside.length > 0 && <TimelineNotice>Outside the time that is shown: {outside.join(', ')}.</TimelineNotice>}
    </TimelineSection>
  );
}
