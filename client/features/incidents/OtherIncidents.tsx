// The incidents besides the open one. Choosing one opens it in its place.
import { useState, type MouseEvent, type Ref } from 'react';
import type { Incident } from '../../../shared/domain/report';
import { formatCount } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { FoldNotice } from '../../ui/FoldNotice';
import { Panel } from '../../ui/layout/Panel';
import { IncidentSummary } from './IncidentSummary';
import { NO_FINDING } from './incident-membership';
import classes from './incidents.module.css';

const MAX_INITIAL_INCIDENTS = 6;

export function OtherIncidents({ ref, onChoose }: { ref: Ref<HTMLOListElement>; onChoose: () => void }) {
  const { cluster, overview, url, openIncident } = useCluster();
  const [isUnfolded, setIsUnfolded] = useState(false);
  const others = overview.report.incidents.filter((incident) => incident !== openIncident);
  if (others.length === 0) return null;
  function choose({ detail: clickCount }: MouseEvent, { id }: Incident): void {
    // The list changes under the pointer, so the second half of a double click would choose another incident.
    if (clickCount > 1) return;
    onChoose();
    const zoomOfFinding = url.params.finding && { zoom: undefined };
    url.push({ incident: id, ...NO_FINDING, ...zoomOfFinding });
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
  const foldedCount = others.length - MAX_INITIAL_INCIDENTS;
  return (
    <Panel title={openIncident ? 'Other incidents' : 'Known incidents'} hint={others.length}>
      <ol ref={ref} className={classes.list}>
        {(isUnfolded ? others : others.slice(0, MAX_INITIAL_INCIDENTS)).map(renderIncident)}
      </ol>
      <FoldNotice
        folded={foldedCount > 0 ? [formatCount(foldedCount, 'incident')] : []}
        isUnfolded={isUnfolded}
        onToggle={() => setIsUnfolded(!isUnfolded)}
      />
    </Panel>
  );
}
