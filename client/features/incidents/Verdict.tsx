// What a cluster's page leads with: the open incident or, without one, what was found healthy. The other incidents follow.
import { Button, Group, Text } from '@mantine/core';
import { useEffect, useRef, type PropsWithChildren } from 'react';
import type { BriefReport } from '../../../shared/domain/report';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { ALL_CURRENT_DATA, hasTimeWindow } from '../../lib/url-state';
import { AddNoteButton } from '../notes/AddNoteButton';
import { IncidentCard } from './IncidentCard';
import { OtherIncidents } from './OtherIncidents';
import { VerdictCard } from './VerdictCard';

function chooseTitle({ verdict, incidents }: BriefReport, scope: string): string {
  if (verdict.level === 'no-signal') return `Nothing to judge in this ${scope}`;
  return `No ${incidents.length > 0 ? 'new ' : ''}incident in this ${scope}`;
}

/** The children stand between the card and the list. */
export function Verdict({ children }: PropsWithChildren) {
  const { overview, url, openIncident } = useCluster();
  const { report } = overview;
  const { level, statement, headline } = report.verdict;
  const isNarrowed = hasTimeWindow(url);
  const card = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLOListElement>(null);
  const wasChosen = useRef(false);
  // The list is under the card, so the incident that was chosen there may open out of sight.
  useEffect(() => {
    if (!wasChosen.current) return;
    wasChosen.current = false;
    card.current?.querySelector('h2')?.focus({ preventScroll: true });
    card.current?.querySelector('header')?.scrollIntoView({ block: 'nearest' });
  }, [url.params.incident]);
  function showOthers(): void {
    list.current?.querySelector<HTMLElement>('button, a')?.focus({ preventScroll: true });
    list.current?.scrollIntoView({ block: 'nearest' });
  }
  return (
    <>
      <div ref={card}>
        {openIncident ? (
          <IncidentCard key={openIncident.id} incident={openIncident} onShowOthers={showOthers} />
        ) : (
          <VerdictCard aria-label="Verdict" level={level} title={chooseTitle(report, isNarrowed ? 'window' : 'data')}>
            <Text className="message" px="md" pb="md">
              {statement ?? headline}
            </Text>
            <Group px="md" pb="md">
              {isNarrowed && !isEmbedded && (
                <Button onClick={() => url.push(ALL_CURRENT_DATA)}>Judge all the data</Button>
              )}
              <AddNoteButton />
            </Group>
          </VerdictCard>
        )}
      </div>
      {children}
      <OtherIncidents ref={list} onChoose={() => (wasChosen.current = true)} />
    </>
  );
}
