// The heading of an operator's or an object's page: what it is, and what is wrong with it now.
import { Group, Text, Title } from '@mantine/core';
import type { PropsWithChildren } from 'react';
import { nameBriefly } from '../../../shared/format/incident-text';
import { ConditionLabel, findConditionTone } from '../../charts/ConditionLabel';
import { formatLength, listConditionRows, type ConditionHistory } from '../operator/condition-rows';

/** The children are links to related pages. */
type Props = PropsWithChildren<{ kind: string; history: ConditionHistory }>;

export function SubjectHeading({ kind, history, children }: Props) {
  const troubles = listConditionRows(history).filter((row) => row.isOngoing && findConditionTone(row));
  return (
    <Group gap="4px 12px" data-subject-heading>
      <Title order={2} fz={20} lh="26px">
        <Text span mr={4}>
          {nameBriefly(history.object)}
        </Text>{' '}
        <Text span c="dimmed" fw={400} fz="sm" display="inline-block">
          {kind}
        </Text>
      </Title>
      {troubles.map((row) => (
        <Group key={row.type} gap={6}>
          <ConditionLabel {...row} />
          {formatLength(row) && <Text fz="xs">for {formatLength(row)}</Text>}
        </Group>
      ))}
      <Text className="dimmed message" ml={{ sm: 'auto' }}>
        {children}
      </Text>
    </Group>
  );
}
