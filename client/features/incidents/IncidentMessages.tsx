// What the objects in an incident say of their faults, one message at a time.
import { ActionIcon, Group } from '@mantine/core';
import { IconChevronLeft, IconChevronRight } from '@tabler/icons-react';
import { compact, uniqBy } from 'es-toolkit';
import { useState } from 'react';
import type { Incident, BriefReport } from '../../../shared/domain/report';
import { listFindings } from '../../../shared/domain/report-helpers';
import { nameBriefly } from '../../../shared/format/incident-text';
import { useCluster } from '../../lib/cluster-context';
import { QuotedMessage } from '../../ui/QuotedMessage';
import { SourceRef } from '../../ui/SourceRef';
import { CardSection } from './CardSection';

type Message = NonNullable<Incident['message']>;

/** The incident's own message comes first. One that several members give is listed once. */
function listMessages(report: BriefReport, incident: Incident): Message[] {
  const ofFindings = incident.members
    .flatMap((member) => listFindings(report, member))
    .map(
      ({ subject, condition }) =>
        condition?.message && { subject, text: condition.message, path: condition.path, line: condition.line },
    );
  return uniqBy(compact([incident.message, ...ofFindings]), ({ text }) => text);
}

export function IncidentMessages({ incident }: { incident: Incident }) {
  const messages = listMessages(useCluster().overview.report, incident);
  const [wanted, setWanted] = useState(0);
  // A live incident can lose a message.
  const position = Math.min(wanted, messages.length - 1);
  const message = messages[position];
  if (!message) return null;
  const speaker = incident.members.find(({ subject }) => subject === message.subject);
  const renderArrow = (label: string, Icon: typeof IconChevronLeft, step: number) => (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={24}
      aria-label={label}
      onClick={() => setWanted((position + step + messages.length) % messages.length)}
    >
      <Icon size={15} />
    </ActionIcon>
  );
  const pager = messages.length > 1 && (
    <Group gap={2} wrap="nowrap" className="dimmed nowrap">
      {renderArrow('Previous message', IconChevronLeft, -1)}
      {`${position + 1} of ${messages.length}`}
      {renderArrow('Next message', IconChevronRight, 1)}
    </Group>
  );
  const isOfStart = message.subject === incident.start;
  return (
    <CardSection title={isOfStart || !speaker ? 'Its message' : `${nameBriefly(speaker.object)} says`} tools={pager}>
      <QuotedMessage key={position} text={message.text} />
      <SourceRef source={message} />
    </CardSection>
  );
}
