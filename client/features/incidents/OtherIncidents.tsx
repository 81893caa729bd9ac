// The incidents besides the open one. Choosing one opens it in its place.
import { useState, type MouseEvent, type Ref } from 'react';
import type { Incident } from '../../../shared/domain/report';
import { parseRange } from '../../../shared/domain/report-helpers';
import { formatNumber } from '../../../shared/format/values';
import { spansOverlap } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { Panel } from '../../ui/layout/Panel';
import { IncidentSummary } from './IncidentSummary';
import { NO_FINDING } from './incident-membership';
import classes from './incidents.module.css';

const MAX_INITIAL_INCIDENTS = 6;
const MORE_AT_A_TIME = 50;

export function OtherIncidents({ ref, onChoose }: { ref: Ref<HTMLOListElement>; onChoose: () => void }) {
  const { cluster, overview, url, axis, openIncident } = useCluster();
  const [limit, setLimit] = useState(MAX_INITIAL_INCIDENTS);
  const others = overview.report.incidents.filter((incident) => incident !== openIncident);
  if (others.length === 0) return null;
  function choose({ detail: clickCount }: MouseEvent, incident: Incident): void {
    // The list changes under the pointer, so the second half of a double click would choose another incident.
    if (clickCount > 1) return;
    onChoose();
    const span = parseRange(incident);
    const keepsZoom = !url.params.finding && (!span || !axis || spansOverlap(span, axis));
    url.push({ incident: incident.id, ...NO_FINDING, ...(!keepsZoom && { zoom: undefined }) });
  }
  const renderIncident = (incident: Incident) => (
    <li key={incident.id} data-incident={incident.id}>
      {isEmbedded ? (
        <AppLink href={url.href(clusterPath(cluster), { incident: incident.id })}>
          <IncidentSummary incident={incident} />
        </AppLink>
      ) : (
        <button type="button" onClick={(event) => choose(event, incident)}>
          <IncidentSummary incident={incident} />
        </button>
      )}
    </li>
  );
  return (
    <Panel title={openIncident ? 'Other incidents' : 'Known incidents'} hint={formatNumber(others.length)}>
      <ol ref={ref} className={classes.list}>
        {others.slice(0, limit).map(renderIncident)}
      </ol>
      {others.length > limit && (
        <LinkButton px="md" py={8} onClick={() => setLimit(limit + MORE_AT_A_TIME)}>
          Show more ({formatNumber(others.length - limit)} left)
        </LinkButton>
      )}
    </Panel>
  );
}
