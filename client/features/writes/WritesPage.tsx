// The page of all writes to a cluster's API server: filters, their rates over time, and their counts by group.
import { ClusterTimeline } from '../../charts/timeline/ClusterTimeline';
import { offlineData } from '../../lib/environment';
import { CountedWritesPanel } from './CountedWritesPanel';
import { WriteFilters } from './WriteFilters';
import { WriteGroupsPanel } from './WriteGroupsPanel';
import { WriteRatesSection } from './WriteRatesSection';

const MIN_RATE_ROWS = 7;

export const WritesPage = () => (
  <>
    {!offlineData && <WriteFilters />}
    <ClusterTimeline>
      <WriteRatesSection minRows={MIN_RATE_ROWS} />
    </ClusterTimeline>
    <WriteGroupsPanel />
    <CountedWritesPanel />
  </>
);
