// The open incident, which is the page's verdict: what is broken, since when, where to start and what to do next.
import { Group } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import type { Overview } from '../../../shared/api/overview-responses';
import { findLatestState, isFault } from '../../../shared/charts/condition-states';
import { operatorKey } from '../../../shared/domain/object-keys';
import type { Incident } from '../../../shared/domain/report';
import { parseRange } from '../../../shared/domain/report-helpers';
import { formatIncidentState } from '../../../shared/format/incident-text';
import { findTimePrecision, formatSpanAsKnown } from '../../../shared/format/time-precision';
import { formatTime, type TimeZone } from '../../../shared/format/times';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { SECOND } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded, offlineData } from '../../lib/environment';
import { useTimeZone } from '../../lib/time-zone';
import { OngoingTag } from '../../ui/OngoingTag';
import { Tag } from '../../ui/Tag';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { LinkButton } from '../../ui/buttons/LinkButton';
import { FindingList } from '../findings/FindingList';
import { NextStepText } from '../findings/NextStepText';
import { RemedyList } from '../findings/RemedyList';
import { AddNoteButton } from '../notes/AddNoteButton';
import { useSharing } from '../share/use-sharing';
import { CardSection } from './CardSection';
import { IncidentChain } from './IncidentChain';
import { IncidentMessages } from './IncidentMessages';
import { VerdictCard } from './VerdictCard';
import { NO_FINDING, findStart, listFindings, shortenTitle } from './incident-membership';
import classes from './incidents.module.css';

/** A table has no clock, but its SINCE column says how long the start had been at fault. */
function describeAge(incident: Incident, { operators, subjects }: Overview): string {
  const timelines = [
    ...operators.map(({ name, conditions }) => ({ object: operatorKey(name), conditions })),
    ...subjects,
  ];
  const timeline = timelines.find(({ object }) => object === findStart(incident)?.object);
  const state = timeline && findLatestState(timeline);
  return state?.age && isFault(state)
    ? `For ${formatDuration(state.age)} when it was saved; the data has no times`
    : 'The data has no times';
}

function describeTime(incident: Incident, overview: Overview, zone: TimeZone): string {
  const span = parseRange(incident);
  if (!span) return describeAge(incident, overview);
  const precision = Math.max(SECOND, findTimePrecision(overview, span.from, span.to));
  if (span.from === span.to) return `Seen at ${formatTime(span.to, zone, precision)}`;
  return incident.ongoing
    ? `Since ${formatTime(span.from, zone, precision)}`
    : formatSpanAsKnown(span, zone, precision);
}

function IncidentState({ incident }: { incident: Incident }) {
  const span = parseRange(incident);
  const state = upperFirst(formatIncidentState(incident));
  const duration = span && span.to > span.from && !incident.standing && formatDuration(span.to - span.from);
  return <OngoingTag isOngoing={incident.ongoing}>{duration ? `${state} · ${duration}` : state}</OngoingTag>;
}

function IncidentActions({ incident }: { incident: Incident }) {
  const { buildLink } = useSharing();
  return (
    <Group mt={4} gap={6}>
      {incident.nextStep.command && (
        <CopyButton getText={() => incident.nextStep.command}>
          {incident.nextStep.isFile ? 'Copy path' : 'Copy command'}
        </CopyButton>
      )}
      {!offlineData && (
        <CopyButton getText={() => buildLink({ incident: incident.id, ...NO_FINDING })}>Copy its link</CopyButton>
      )}
      <AddNoteButton />
    </Group>
  );
}

export function IncidentCard({ incident, onShowOthers }: { incident: Incident; onShowOthers: () => void }) {
  const { overview, selectedFinding } = useCluster();
  const { report } = overview;
  const otherCount = report.incidents.length - 1;
  const zone = useTimeZone();
  const findings = incident.members.flatMap((member) => listFindings(report, member));
  const start = findStart(incident);
  // The start's facts lead, unless a chain and a message tell the story without them.
  const lead =
    start && (incident.members.length === 1 || !incident.message) ? listFindings(report, start)[0] : undefined;
  const others = findings.filter((finding) => finding !== lead);
  const tags = (
    <>
      <IncidentState incident={incident} />
      {findings.every(({ known }) => known) && <Tag>Known issue</Tag>}
      {otherCount > 0 && (
        <LinkButton ml="auto" fz="xs" onClick={onShowOthers}>
          {formatCount(otherCount, 'other incident')}
        </LinkButton>
      )}
    </>
  );
  return (
    <VerdictCard
      aria-label={incident === report.incidents[0] ? 'First incident' : 'Incident'}
      data-incident={incident.id}
      level={incident.severity}
      tags={tags}
      title={shortenTitle(incident).title}
      subtitle={describeTime(incident, overview, zone)}
    >
      <IncidentChain incident={incident} />
      {lead && (
        <div className={classes.findings}>
          <FindingList findings={[lead]} incident={incident} opensFirst />
        </div>
      )}
      <IncidentMessages incident={incident} />
      <CardSection title="Next step">
        <NextStepText nextStep={incident.nextStep} />
        {!isEmbedded && <IncidentActions incident={incident} />}
      </CardSection>
      {lead?.remedies?.length ? (
        <CardSection title="Remedy">
          <RemedyList remedies={lead.remedies} />
        </CardSection>
      ) : null}
      {others.length > 0 && (
        <details className={classes.findings} open={others.some((finding) => finding === selectedFinding) || undefined}>
          <summary>{formatCount(others.length, lead ? 'more finding' : 'finding')}</summary>
          <FindingList findings={others} incident={incident} />
        </details>
      )}
    </VerdictCard>
  );
}
