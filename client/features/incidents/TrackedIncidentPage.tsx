// The page that an alert links to. It asks where the incident is by now, and goes on to that view of the cluster.
import { Button } from '@mantine/core';
import { IconMapQuestion } from '@tabler/icons-react';
import { Link, Redirect } from 'wouter';
import { useApi } from '../../lib/api-client';
import { clusterPath } from '../../lib/page-paths';
import { encodeUrlParams } from '../../lib/url-state';
import { PageMessage } from '../../ui/PageMessage';
import { QueryResult } from '../../ui/QueryResult';

const UNKNOWN_INCIDENT = `This cluster has no such incident. One that has ended is deleted along with its live data, unless that time is pinned.`;

export function TrackedIncidentPage({ cluster, id }: { cluster: string; id: string }) {
  return (
    <QueryResult query={useApi('trackedIncident', { cluster, id })}>
      {({ view }) =>
        view ? (
          <Redirect replace href={clusterPath(cluster) + encodeUrlParams(view)} />
        ) : (
          <PageMessage Icon={IconMapQuestion} title="Incident not found" message={UNKNOWN_INCIDENT}>
            <Button component={Link} href={clusterPath(cluster)} variant="filled">
              Show the cluster
            </Button>
          </PageMessage>
        )
      }
    </QueryResult>
  );
}
