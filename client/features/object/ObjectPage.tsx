// The page of one Kubernetes object: its incidents, findings and conditions, its owners and managers, and the writes to it.
import { Text } from '@mantine/core';
import type { ObjectView } from '../../../shared/api/view-responses';
import { subjectName } from '../../../shared/domain/object-keys';
import { describeKind } from '../../../shared/format/incident-text';
import { SubjectConditionsSection } from '../../charts/conditions/SubjectConditionsSection';
import { ClusterTimeline } from '../../charts/timeline/ClusterTimeline';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { operatorPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { QueryResult } from '../../ui/QueryResult';
import { Panel } from '../../ui/layout/Panel';
import { EventsPanel } from '../cluster/EventsPanel';
import { FindingsLayout } from '../findings/FindingsLayout';
import { listIncidentsOf } from '../incidents/incident-membership';
import { NotesPanel } from '../notes/NotesPanel';
import { LatestConditionsPanel } from '../operator/LatestConditionsPanel';
import { TransitionsPanel } from '../operator/TransitionsPanel';
import { ObjectFindings } from './ObjectFindings';
import { ObjectTiesPanel } from './ObjectTiesPanel';
import { SnapshotPanels } from './SnapshotPanels';
import { SubjectHeading } from './SubjectHeading';
import { WriteHistoryPanel } from './WriteHistoryPanel';
import { WritersSection } from './WritersSection';
import { listVisibleWriters } from './object-writes';

function NoWritesPanel() {
  const { coverage } = useCluster().overview;
  return (
    <Panel title="Writes" padded>
      <Text c="dimmed">
        No write to this object is in the data.
        {coverage.writes.length === 0 && ' There is no audit log in this window.'}
      </Text>
    </Panel>
  );
}

function ObjectDetails({ object, view }: { object: string; view: ObjectView }) {
  const { cluster, overview, url, axis } = useCluster();
  const { subject, operator, snapshot, isGone } = view;
  const conditions = view.conditions.filter(({ runs }) => runs.length > 0);
  const history = { object, conditions, isGone };
  const incidents = listIncidentsOf(overview.report, [object]);
  const writesProps = axis && view.writers.length > 0 && { view, axis, writers: listVisibleWriters(view, axis) };
  const chartsConditions = axis !== null && conditions.length > 0;
  // The subject names the API group only where the cluster has two resources of one name.
  const kind = subject === subjectName(object) ? describeKind(object) : subject;
  const sidePanels = (
    <>
      <ObjectFindings object={object} view={view} incidents={incidents} />
      <NotesPanel />
      {snapshot && <SnapshotPanels snapshot={snapshot} />}
    </>
  );
  return (
    <>
      <SubjectHeading kind={kind} history={history}>
        {operator && (
          <>
            Operator <AppLink href={url.href(operatorPath(cluster, operator))}>{operator}</AppLink>
          </>
        )}
      </SubjectHeading>
      <FindingsLayout sidePanels={sidePanels}>
        {(chartsConditions || writesProps) && (
          <ClusterTimeline>
            {chartsConditions && <SubjectConditionsSection timeline={{ object, conditions: view.conditions }} />}
            {writesProps && <WritersSection object={object} {...writesProps} />}
          </ClusterTimeline>
        )}
        {conditions.length > 0 && <LatestConditionsPanel {...history} />}
        {conditions.some(({ runs }) => runs.length > 1 || runs[0]?.changed) && <TransitionsPanel {...history} />}
        <ObjectTiesPanel incidents={incidents} subject={subject} />
        {writesProps ? <WriteHistoryPanel {...writesProps} /> : <NoWritesPanel />}
        <EventsPanel {...view} />
      </FindingsLayout>
    </>
  );
}

export function ObjectPage({ objectKey }: { objectKey: string }) {
  const { cluster, url, polling } = useCluster();
  const params = { cluster, key: objectKey, ...url.window };
  const whole = useApi('object', params, polling);
  // A zoom needs the server only if the response for the whole window leaves something out.
  const isPartial = whole.data !== undefined && (whole.data.more || whole.data.olderNotes > 0);
  const needsZoom = isPartial && url.params.zoom !== undefined && !offlineData;
  const zoomed = useApi('object', { ...params, zoom: url.params.zoom }, { ...polling, enabled: needsZoom });
  // Until the zoom's response is there, the one for the whole window is shown, which is coarser but true.
  const zoomedView = needsZoom && !zoomed.isPlaceholderData ? zoomed.data : undefined;
  return (
    <>
      {needsZoom && !whole.error && (
        <ErrorBanner error={zoomed.error}> Some rows of this zoom may be missing.</ErrorBanner>
      )}
      <QueryResult query={whole}>
        {(view) => <ObjectDetails object={objectKey} view={zoomedView ?? view} />}
      </QueryResult>
    </>
  );
}
