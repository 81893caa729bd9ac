// Leads from the page of an object or an operator to incidents on the cluster's page.
import { Stack, Text } from '@mantine/core';
import type { PropsWithChildren } from 'react';
import type { Incident } from '../../../shared/domain/report';
import { useCluster } from '../../lib/cluster-context';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { Panel } from '../../ui/layout/Panel';
import { IncidentSummary } from './IncidentSummary';
import { MemberLink } from './MemberLink';
import { findStart } from './incident-membership';

function IncidentLink({ incident, children }: PropsWithChildren<{ incident: Incident }>) {
  const { cluster, url } = useCluster();
  return (
    <Stack data-incident={incident.id} gap={4} fz="sm">
      <AppLink href={url.href(clusterPath(cluster), { incident: incident.id })}>
        <IncidentSummary incident={incident} />
      </AppLink>
      {children}
    </Stack>
  );
}

function PlaceInIncident({ incident, object }: { incident: Incident; object: string }) {
  const start = findStart(incident);
  if (!start) return null;
  return (
    <Text pl={23}>
      {start.object === object ? (
        'The incident starts here.'
      ) : (
        <>
          It starts at <MemberLink member={start} />.
        </>
      )}
    </Text>
  );
}

/** The incidents that the page's `object` is in, if any. */
export function ObjectIncidentsPanel({ incidents, object }: { incidents: Incident[]; object: string }) {
  if (incidents.length === 0) return null;
  return (
    <Panel title={incidents.length > 1 ? 'Incidents' : 'Incident'} padded>
      {incidents.map((incident) => (
        <IncidentLink key={incident.id} incident={incident}>
          <PlaceInIncident incident={incident} object={object} />
        </IncidentLink>
      ))}
    </Panel>
  );
}
