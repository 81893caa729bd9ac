// An open incident: its state, where to start, what the cluster says there, what to do next, and its other objects.
import { Box, Group, Stack, Text } from '@mantine/core';
import { upperFirst } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { Incident } from '../../../shared/domain/report';
import { parseRange } from '../../../shared/domain/report-helpers';
import { formatIncidentState } from '../../../shared/format/incident-text';
import { VERDICT_LABELS } from '../../../shared/format/report-text';
import { formatSpan } from '../../../shared/format/times';
import { useCluster } from '../../lib/cluster-context';
import { QuotedMessage } from '../../ui/QuotedMessage';
import { SourceRef } from '../../ui/SourceRef';
import { Tag } from '../../ui/Tag';
import { NextStepText } from '../findings/NextStepText';
import { IncidentMembers } from './IncidentMembers';
import { MemberDetails } from './MemberDetails';
import { SectionLabel } from './SectionLabel';
import { findStart, listFindings } from './incident-membership';

export function IncidentBody({ incident, tools }: { incident: Incident; tools?: ReactNode }) {
  const { report } = useCluster().overview;
  const { severity, message, nextStep } = incident;
  const span = parseRange(incident);
  const start = findStart(incident);
  // Some findings quote the whole message in their summary.
  const isQuoted =
    message && start && listFindings(report, start).some(({ summary }) => summary.includes(message.text));
  return (
    <Stack gap="xs" pb={6} fz="sm">
      <Group px="sm">
        <Tag level={severity}>{VERDICT_LABELS[severity]}</Tag>
        <Tag>{upperFirst(formatIncidentState(incident))}</Tag>
        <Text c="dimmed">{span ? formatSpan(span) : 'no time in the data'}</Text>
        {tools}
      </Group>
      {start && (
        <div data-start={start.subject}>
          <SectionLabel>Start at</SectionLabel>
          <MemberDetails incident={incident} member={start} />
        </div>
      )}
      {message && !isQuoted && (
        <div>
          <SectionLabel>{message.subject === incident.start ? 'It' : message.subject} says</SectionLabel>
          <Box px="sm">
            <QuotedMessage text={message.text} />
            <SourceRef source={message} />
          </Box>
        </div>
      )}
      <div>
        <SectionLabel>Next step</SectionLabel>
        <Box px="sm">
          <NextStepText nextStep={nextStep} />
        </Box>
      </div>
      <IncidentMembers incident={incident} />
    </Stack>
  );
}
