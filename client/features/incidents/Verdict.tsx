// What a cluster's page leads with: the open incident or, without one, what was found healthy. The other incidents follow.
import { upperFirst } from 'es-toolkit';
import { useEffect, useRef } from 'react';
import { formatCoverage } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { IncidentCard } from './IncidentCard';
import { OtherIncidents } from './OtherIncidents';
import { VerdictCard } from './VerdictCard';

export function Verdict() {
  const { overview, url, openIncident } = useCluster();
  const { report } = overview;
  const { level, statement, headline } = report.verdict;
  const card = useRef<HTMLDivElement>(null);
  const wasChosen = useRef(false);
  // The list is under the card, so the incident that was chosen there may open out of sight.
  useEffect(() => {
    if (!wasChosen.current) return;
    wasChosen.current = false;
    card.current?.querySelector('h2')?.focus({ preventScroll: true });
    card.current?.querySelector('header')?.scrollIntoView({ block: 'nearest' });
  }, [url.params.incident]);
  return (
    <>
      <div ref={card}>
        {openIncident ? (
          <IncidentCard key={openIncident.id} incident={openIncident} />
        ) : (
          <VerdictCard
            aria-label="Verdict"
            level={level}
            title={statement ?? headline}
            subtitle={upperFirst(formatCoverage(report))}
          />
        )}
      </div>
      <OtherIncidents onChoose={() => (wasChosen.current = true)} />
    </>
  );
}
