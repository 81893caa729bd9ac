// The page of one ClusterOperator: its findings, versions, related objects, conditions and events.
import { EmptyState, Group, Text, Title } from '@mantine/core';
import type { OperatorTimeline } from '../../../shared/api/overview-responses';
import type { OperatorView } from '../../../shared/api/view-responses';
import { operatorKey } from '../../../shared/domain/object-keys';
import { ConditionsChart } from '../../charts/ConditionsChart';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { objectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import type { Columns } from '../../ui/DataTable';
import { QueryResult } from '../../ui/QueryResult';
import { ShellCommand } from '../../ui/ShellCommand';
import { TablePanel } from '../../ui/TablePanel';
import { Timestamp } from '../../ui/Timestamp';
import { Panel } from '../../ui/layout/Panel';
import { EventsPanel } from '../cluster/EventsPanel';
import { TimeBar } from '../cluster/TimeBar';
import { FindingsLayout } from '../findings/FindingsLayout';
import { FindingsPanel, NO_WARNING } from '../findings/FindingsPanel';
import { ObjectIncidentsPanel } from '../incidents/IncidentLinks';
import { describeMembership, listIncidentsOf } from '../incidents/incident-membership';
import { ObjectLink } from '../object/ObjectLink';
import { LatestConditionsPanel, TransitionsPanel } from './ConditionPanels';

function RelatedObjectsPanel({ related }: Pick<OperatorView, 'related'>) {
  const { overview } = useCluster();
  if (related.length === 0) return null;
  const hasAuditLog = overview.report.signals.writeSeconds !== null;
  const columns: Columns<(typeof related)[number]> = {
    Object: ({ object }) => <ObjectLink objectKey={object} />,
    Writes: hasAuditLog && { numeric: true, cell: ({ writes }) => writes },
    '409s': hasAuditLog && { numeric: true, cell: ({ conflicts }) => conflicts },
  };
  return <TablePanel title="Related objects" rows={related} columns={columns} initialRows={10} />;
}

/** One value of `status.versions`: the entry named "operator", and then the versions of the operands. */
function renderVersions({ version, all, from }: OperatorTimeline['versions'][number], position: number) {
  const operands = all.filter(({ name }) => name !== 'operator');
  return (
    <div key={position}>
      <Group justify="space-between">
        <strong className={version ? undefined : 'critical'}>{version ?? 'No version named "operator"'}</strong>
        {from !== null && (
          <Text c="dimmed">
            seen <Timestamp at={from} />
          </Text>
        )}
      </Group>
      {operands.map((operand, index) => (
        <div key={index} className="message">
          <span className="dimmed">{operand.name}</span> {operand.version}
        </div>
      ))}
    </div>
  );
}

export function OperatorPage({ name }: { name: string }) {
  const { cluster, overview, url, polling } = useCluster();
  const operator = overview.operators.find((candidate) => candidate.name === name);
  const query = useApi('operator', { cluster, name, ...url.window }, { ...polling, enabled: Boolean(operator) });
  if (!operator)
    return (
      <EmptyState title={`There are no conditions of "${name}" in this window`}>
        <ShellCommand>oc get clusteroperators -o json</ShellCommand>
      </EmptyState>
    );
  const { report } = overview;
  const object = operatorKey(name);
  const findings = report.findings.filter((finding) => finding.operator === name);
  const incidents = listIncidentsOf(report, [object, ...findings.map((finding) => finding.object)]);
  const sidePanels = (
    <>
      <ObjectIncidentsPanel incidents={incidents} object={object} />
      <FindingsPanel findings={findings} withoutWarning={describeMembership(incidents, object) ?? NO_WARNING} />
      <Panel title="Versions" hint="newest first" padded>
        {operator.versions.length === 0 && <Text c="dimmed">No source shows this operator's versions.</Text>}
        {operator.versions.toReversed().map(renderVersions)}
      </Panel>
      <QueryResult query={query}>{({ related }) => <RelatedObjectsPanel related={related} />}</QueryResult>
    </>
  );
  return (
    <>
      <Group>
        <Title order={2} fz={17}>
          <span className="dimmed">clusteroperator/</span>
          {name}
        </Title>
        {report.writes > 0 && <AppLink href={url.href(objectPath(cluster, object))}>Writes to it</AppLink>}
      </Group>
      <FindingsLayout sidePanels={sidePanels}>
        <TimeBar />
        <Panel title="Conditions">
          <ConditionsChart operatorName={name} />
        </Panel>
        <LatestConditionsPanel object={object} conditions={operator.conditions} />
        <TransitionsPanel object={object} conditions={operator.conditions} precedingWrites={query.data?.before} />
        <EventsPanel events={query.data?.notes ?? []} />
      </FindingsLayout>
    </>
  );
}
