// The open incident, which is the page's verdict: what is broken, since when, where to start and what to do next.
import { Group } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import type { BriefOverview } from '../../../shared/api/overview-responses';
import { findIncidentAge, findIncidentTime, type IncidentTime } from '../../../shared/charts/incident-time';
import type { Incident } from '../../../shared/domain/report';
import { listFindings } from '../../../shared/domain/report-helpers';
import { formatIncidentState } from '../../../shared/format/incident-text';
import { formatSpanAsKnown } from '../../../shared/format/time-precision';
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
import { useWholeFinding } from '../findings/WithDetails';
import { AddNoteButton } from '../notes/AddNoteButton';
import { useSharing } from '../share/use-sharing';
import { CardSection } from './CardSection';
import { IncidentChain } from './IncidentChain';
import { IncidentMessages } from './IncidentMessages';
import { VerdictCard } from './VerdictCard';
import { NO_FINDING, findStart, shortenTitle } from './incident-membership';
import classes from './incidents.module.css';

function describeTime(incident: Incident, time: IncidentTime | null, overview: BriefOverview, zone: TimeZone): string {
  if (!time) {
    const age = findIncidentAge(overview, incident);
    return age ? `For ${formatDuration(age)} when it was saved; the data has no times` : 'The data has no times';
  }
  const precision = Math.max(SECOND, time.precision);
  if (time.from === time.to && !incident.ongoing) return `Seen at ${formatTime(time.to, zone, precision)}`;
  if (incident.ongoing)
    return `Since ${formatTime(time.from, zone, precision)}${time.startUnknown || time.from === time.to ? ' or earlier' : ''}`;
  return `${formatSpanAsKnown(time, zone, precision)}${time.startUnknown ? ', or from earlier' : ''}`;
}

function IncidentState({ incident, time }: { incident: Incident; time: IncidentTime | null }) {
  const state = upperFirst(formatIncidentState(incident));
  const hasLength = time && time.to - time.from > time.precision && !incident.standing;
  const length = hasLength && ` · ${time.startUnknown ? '≥ ' : ''}${formatDuration(time.to - time.from)}`;
  return (
    <OngoingTag isOngoing={incident.ongoing}>
      {state}
      {length}
    </OngoingTag>
  );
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
  const { overview, url, selectedFinding } = useCluster();
  const { report } = overview;
  const otherCount = report.incidents.length - 1;
  const zone = useTimeZone();
  const findings = incident.members.flatMap((member) => listFindings(report, member));
  const time = findIncidentTime(overview, incident);
  const start = findStart(incident);
  // The start's facts lead, unless a chain and a message tell the story without them.
  const showsLead = incident.members.length === 1 || !incident.message;
  // A member's first finding is the one that its title tells of.
  const lead = showsLead ? findings.find(({ id }) => id === start?.findings[0]) : undefined;
  const remedies = useWholeFinding(lead).whole?.finding.remedies ?? [];
  const others = findings.filter((finding) => finding !== lead);
  // A refresh could otherwise replace the command that is about to be copied with that of a new first incident.
  function keepOpen(): void {
    if (overview.live && url.params.incident !== incident.id) url.replace({ incident: incident.id });
  }
  const tags = (
    <>
      <IncidentState incident={incident} time={time} />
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
      onFocus={keepOpen}
      onPointerDown={keepOpen}
      level={incident.severity}
      tags={tags}
      title={shortenTitle(incident).title}
      subtitle={describeTime(incident, time, overview, zone)}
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
      {remedies.length > 0 && (
        <CardSection title="Remedy">
          <RemedyList remedies={remedies} />
        </CardSection>
      )}
      {others.length > 0 && (
        <details className={classes.findings} open={others.some((finding) => finding === selectedFinding) || undefined}>
          <summary>{formatCount(others.length, lead ? 'more finding' : 'finding')}</summary>
          <FindingList findings={others} incident={incident} />
        </details>
      )}
    </VerdictCard>
  );
}
