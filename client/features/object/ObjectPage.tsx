// The page of one Kubernetes object: its incidents, findings and conditions, its owners and managers, and the writes to it.
import { EmptyState, Group, Text, Title } from '@mantine/core';
import { useMemo } from 'react';
import type { ObjectView } from '../../../shared/api/view-responses';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { operatorPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { QueryResult } from '../../ui/QueryResult';
import { Panel } from '../../ui/layout/Panel';
import { EventsPanel } from '../cluster/EventsPanel';
import { TimeBar } from '../cluster/TimeBar';
import { FindingsLayout } from '../findings/FindingsLayout';
import { listIncidentsOf } from '../incidents/incident-membership';
import { ObjectConditions } from './ObjectConditions';
import { ObjectFindings } from './ObjectFindings';
import { ObjectTiesPanel } from './ObjectTiesPanel';
import { SnapshotPanels } from './SnapshotPanels';
import { WriteHistoryPanel } from './WriteHistoryPanel';
import { WritersChart } from './WritersChart';
import { addTimeSinceOtherWriter } from './object-writes';

function ObjectDetails({ objectKey, view }: { objectKey: string; view: ObjectView }) {
  const { cluster, overview, url, axis } = useCluster();
  const { operator, snapshot } = view;
  const writes = useMemo(() => addTimeSinceOtherWriter(view.writes), [view.writes]);
  const incidents = listIncidentsOf(overview.report, [objectKey]);
  const hasConditions = view.conditions.length > 0;
  const sidePanels = (
    <>
      <ObjectFindings object={objectKey} view={view} incidents={incidents} />
      {snapshot && <SnapshotPanels snapshot={snapshot} />}
    </>
  );
  const whyNoWrites = overview.coverage.writes.length === 0 ? 'There is no audit log in this window.' : undefined;
  return (
    <>
      <Group>
        <Title order={2} fz={17}>
          {view.subject}
        </Title>
        {operator && (
          <Text c="dimmed">
            of operator <AppLink href={url.href(operatorPath(cluster, operator))}>{operator}</AppLink>
          </Text>
        )}
      </Group>
      <FindingsLayout sidePanels={sidePanels}>
        {(hasConditions || writes.length > 0) && <TimeBar />}
        <ObjectConditions object={objectKey} view={view} />
        <ObjectTiesPanel incidents={incidents} subject={view.subject} />
        <Panel title="Writers" hint={view.lowerBound && 'a lower bound, from the changes seen in managedFields'}>
          {axis && writes.length > 0 ? (
            <WritersChart writes={writes} axis={axis} />
          ) : (
            <EmptyState title="No write to this object is in the data" description={whyNoWrites} />
          )}
        </Panel>
        {writes.length > 0 && <WriteHistoryPanel writes={writes} hasOlder={view.more} />}
        <EventsPanel events={view.notes} />
      </FindingsLayout>
    </>
  );
}

export function ObjectPage({ objectKey }: { objectKey: string }) {
  const { cluster, url, polling } = useCluster();
  const query = useApi('object', { cluster, key: objectKey, ...url.window }, polling);
  return <QueryResult query={query}>{(view) => <ObjectDetails objectKey={objectKey} view={view} />}</QueryResult>;
}
