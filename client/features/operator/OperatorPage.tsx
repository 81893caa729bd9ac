// The page of one ClusterOperator: its findings, conditions, versions, related objects and events.
import { EmptyState } from '@mantine/core';
import { operatorKey } from '../../../shared/domain/object-keys';
import { OperatorConditionsSection } from '../../charts/conditions/SubjectConditionsSection';
import { ClusterTimeline } from '../../charts/timeline/ClusterTimeline';
import { OperatorVersionsSection } from '../../charts/versions/VersionsSection';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { offlineData } from '../../lib/environment';
import { objectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { QueryResult } from '../../ui/QueryResult';
import { ShellCommand } from '../../ui/ShellCommand';
import { EventsPanel } from '../cluster/EventsPanel';
import { FindingsLayout } from '../findings/FindingsLayout';
import { FindingsPanel, NO_WARNING } from '../findings/FindingsPanel';
import { ObjectIncidentsPanel } from '../incidents/IncidentLinks';
import { describeMembership, listIncidentsOf } from '../incidents/incident-membership';
import { NotesPanel } from '../notes/NotesPanel';
import { SubjectHeading } from '../object/SubjectHeading';
import { LatestConditionsPanel } from './LatestConditionsPanel';
import { RelatedObjectsPanel } from './RelatedObjectsPanel';
import { TransitionsPanel } from './TransitionsPanel';
import { VersionsPanel } from './VersionsPanel';

export function OperatorPage({ name }: { name: string }) {
  const { cluster, overview, url, polling } = useCluster();
  const operator = overview.operators.find((candidate) => candidate.name === name);
  // An exported file has one response, which is for the whole window.
  const params = { cluster, name, ...url.window, zoom: offlineData ? undefined : url.params.zoom };
  const query = useApi('operator', params, { ...polling, enabled: Boolean(operator) });
  if (!operator)
    return (
      <EmptyState title={`There are no conditions of "${name}" in this window`}>
        <ShellCommand>oc get clusteroperators -o json</ShellCommand>
      </EmptyState>
    );
  const { report } = overview;
  const object = operatorKey(name);
  const history = { object, conditions: operator.conditions, isGone: query.data?.isGone ?? false };
  const findings = report.findings.filter((finding) => finding.operator === name);
  const incidents = listIncidentsOf(report, [object, ...findings.map((finding) => finding.object)]);
  const sidePanels = (
    <>
      <ObjectIncidentsPanel incidents={incidents} object={object} />
      <FindingsPanel
        opensFirst
        findings={findings}
        withoutWarning={describeMembership(incidents, object) ?? NO_WARNING}
      />
      <NotesPanel />
      <VersionsPanel versions={operator.versions} />
    </>
  );
  return (
    <>
      <SubjectHeading kind="ClusterOperator" history={history}>
        {report.writes > 0 && <AppLink href={url.href(objectPath(cluster, object))}>Writes to it</AppLink>}
      </SubjectHeading>
      <FindingsLayout sidePanels={sidePanels}>
        <ClusterTimeline>
          <OperatorConditionsSection name={name} />
          <OperatorVersionsSection name={name} />
        </ClusterTimeline>
        <LatestConditionsPanel {...history} />
        <TransitionsPanel {...history} view={query.data} isViewStale={query.isPlaceholderData} />
        <QueryResult query={query}>
          {(view) => (
            <>
              <RelatedObjectsPanel view={view} />
              <EventsPanel {...view} />
            </>
          )}
        </QueryResult>
      </FindingsLayout>
    </>
  );
}
